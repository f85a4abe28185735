exec { 'install the dashboard':
  command => ['kubectl', 'apply', '-f', '/etc/dashboard.yaml'],
  unless  => [['kubectl get pods -A | grep dashboard']],
  path    => ['/usr/local/bin', '/usr/bin', '/bin'],
}
