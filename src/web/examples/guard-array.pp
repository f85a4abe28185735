exec { 'install the pod network':
  command => ['kubectl', 'apply', '-f', '/etc/net.yaml'],
  onlyif  => ['kubectl', 'get', 'nodes'],
  path    => ['/usr/local/bin', '/usr/bin', '/bin'],
}
