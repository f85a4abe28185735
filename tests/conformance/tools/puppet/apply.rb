# frozen_string_literal: true

# Compiles and applies each manifest in one process, since starting Puppet takes seconds.
# Prints, for each, its errors and the processes that Puppet started.
require 'json'
require 'puppet'

Puppet.initialize_settings(%w[--confdir /tmp/etc --codedir /tmp/code --vardir /tmp/var --logdir /tmp/log
                              --rundir /tmp/run --ssldir /tmp/ssl --publicdir /tmp/public --no-report])
environment = Puppet::Node::Environment.create(:production, [])
Puppet.push_context(environments: Puppet::Environments::Static.new(environment), current_environment: environment)

pids = []
Puppet::Util::Execution.singleton_class.prepend(Module.new do
  define_method(:execute_posix) { |*arguments| super(*arguments).tap { |pid| pids << pid } }
end)
logs = []
Puppet::Util::Log.newdestination(Puppet::Test::LogCollector.new(logs))

results = JSON.parse(File.read(ARGV[0])).each_with_index.map do |manifest, number|
  ENV['PROBE_CASE'] = number.to_s
  [pids, logs].each(&:clear)
  begin
    Puppet[:code] = manifest
    environment = Puppet::Node::Environment.create(:production, [])
    node = Puppet::Node.new('node', environment: environment)
    Puppet.override(current_environment: environment, loaders: Puppet::Pops::Loaders.new(environment)) do
      catalog = Puppet::Parser::Compiler.compile(node).to_ral
      catalog.host_config = false
      catalog.finalize
      catalog.apply
    end
  rescue StandardError => e
    Puppet.err(e.message)
  end
  errors = logs.select { |log| log.level == :err }.map { |log| log.message.scrub }
  { error: errors.first, pids: pids.dup }
end
File.write(ARGV[1], JSON.generate(results))
