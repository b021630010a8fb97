# The origin. `docker build -t knowing .` is for the CPU; `docker build --target cuda -t knowing .` is for a GPU.

FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json tsconfig.build.json ./
COPY edge edge
COPY build build
RUN npm run build && npm prune --omit=dev --ignore-scripts && rm -r edge build
COPY artifacts artifacts

# onnxruntime-node's CUDA libraries are too large for npm, so its install script downloads them. It calls them
# cuda12, but since 1.27 they are built for CUDA 13 and cuDNN 9, which need an NVIDIA driver of 580 or later.
FROM build AS build-cuda
RUN ONNXRUNTIME_NODE_INSTALL=cuda12 node node_modules/onnxruntime-node/script/install.js

FROM nvidia/cuda:13.0.2-cudnn-runtime-ubuntu24.04 AS cuda
COPY --from=build /usr/local/bin/node /usr/local/bin/node
COPY --from=build-cuda /app /app
USER 1000
EXPOSE 8788
ENTRYPOINT ["node", "/app/dist/cli/main.js", "serve", "--host", "0.0.0.0", "--device", "cuda"]

FROM node:24-bookworm-slim AS cpu
COPY --from=build /app /app
USER 1000
EXPOSE 8788
ENTRYPOINT ["node", "/app/dist/cli/main.js", "serve", "--host", "0.0.0.0", "--device", "cpu"]
