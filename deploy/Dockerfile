# A worker. Build it from the repository's root; see docs/scheduling.md.
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium-headless-shell fonts-dejavu-core tini \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src && rm -rf /src

RUN useradd --create-home showonce
USER showonce
ENV SHOWONCE_HOME=/home/showonce/data
# Give it SHOWONCE_HOME_KEY: a key that it made for itself would end with the container.

# tini reaps the processes of a crashed browser, and passes SIGTERM to the worker alone.
ENTRYPOINT ["tini", "--", "showonce"]
CMD ["worker"]
