#cloud-config
runcmd:
  - echo "booted $(date)" >> /var/log/boot.log
  - [install, -d, -m, '0755', /srv/my site]
