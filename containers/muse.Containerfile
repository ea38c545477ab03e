# Muse Code in an image, for a machine whose own `muse` cannot run in a container.
#
#   docker build -t kandev-muse -f containers/muse.Containerfile containers
#   kandev agent run muse --executor docker --image kandev-muse
#
# The adapter is not in it: the pinned one is mounted at each launch. Rebuild with --no-cache for a newer Muse.
ARG BASE=node:24-bookworm
FROM ${BASE}
USER root

# Muse runs its shell tool under bubblewrap.
RUN command -v bwrap && command -v curl || { apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates curl \
  && rm -rf /var/lib/apt/lists/*; }

# Not under /root, which the agent's home covers. The binary takes the launcher's place, so it never updates itself.
ARG INSTALLER=https://dev.meta.ai/install.sh
RUN curl -fsSL "$INSTALLER" -o /tmp/install.sh \
  && MUSE_INSTALL_DIR=/tmp/muse MUSE_NO_MODIFY_PATH=1 MUSE_LOGIN=0 bash /tmp/install.sh \
  && install -m 755 "/tmp/muse/muse-bin-$(cat /tmp/muse/.muse-version)" /usr/local/bin/muse \
  && rm -rf /tmp/muse /tmp/install.sh \
  && muse --version
