services:
  db:
    image: postgres:17
    entrypoint: [docker-entrypoint.sh]
    command: postgres -c "log_line_prefix=%m %u "
    healthcheck:
      test: [CMD-SHELL, 'pg_isready -U "$${POSTGRES_USER}"']
