FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
RUN UV_PROJECT_ENVIRONMENT=/opt/longthread uv sync --no-dev --extra scaled --no-editable --compile-bytecode

FROM python:3.13-slim
# libgomp1 is for the built-in model. npx and uvx start most MCP servers.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 npm tzdata \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /usr/local/bin/uv /usr/local/bin/uvx /usr/local/bin/
RUN useradd --create-home --uid 10001 longthread \
    && install -d -o longthread -m 700 /data /home/longthread/.cache
COPY --from=build /opt/longthread /opt/longthread
ENV PATH=/opt/longthread/bin:$PATH LONGTHREAD_HOME=/data LONGTHREAD_MODEL_HOST=host.docker.internal
USER longthread
VOLUME /data
EXPOSE 8000
CMD ["longthread", "--host", "0.0.0.0", "--no-browser"]
