# From the root of the repository:
#
#   docker build -f deploy/Dockerfile --target server -t yardmaster .
#   docker build -f deploy/Dockerfile --target runner -t yardmaster-runner .

# Any Debian, 12 or later, with Node and npm.
ARG BASE=node:22-bookworm-slim

FROM ${BASE} AS dependencies
WORKDIR /opt/yardmaster
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --omit=dev

FROM dependencies AS build
RUN npm install --no-save --ignore-scripts --include=dev
COPY . .
RUN mkdir /package && npm pack --pack-destination /tmp \
  && tar -xzf /tmp/yardmaster-*.tgz -C /package --strip-components 1

FROM ${BASE} AS server
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git git-lfs openssh-client tini \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 10001 --user-group --create-home --home-dir /var/lib/yardmaster yardmaster \
  && ln -s /opt/yardmaster/bin/yardmaster.js /usr/local/bin/yardmaster
COPY --from=dependencies /opt/yardmaster/node_modules /opt/yardmaster/node_modules
COPY --from=build /package /opt/yardmaster
# Only this folder and /tmp are written to, so the root can be read-only.
ENV YARDMASTER_HOME=/var/lib/yardmaster
WORKDIR /var/lib/yardmaster
# By number, or Kubernetes cannot tell that it is not root.
USER 10001:10001
EXPOSE 7400 7401
# tini reaps what git and tmux leave behind.
ENTRYPOINT ["tini", "--", "yardmaster"]

FROM server AS runner
USER root
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap chromium curl ffmpeg fonts-liberation procps tmux util-linux \
  && rm -rf /var/lib/apt/lists/*
USER 10001:10001
CMD ["runner", "start"]
