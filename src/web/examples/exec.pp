exec { 'create the database':
  command => '/usr/bin/createdb --owner app shop',
  unless  => '/usr/bin/psql -lqt | /bin/grep -qw shop',
  cwd     => '/var/lib/postgresql',
}
