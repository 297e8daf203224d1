# From the root of a checkout: docker build -f deploy/Dockerfile -t stowage .
FROM node:24-slim AS build
WORKDIR /opt/stowage
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN node scripts/build.mjs && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
WORKDIR /opt/stowage
COPY --from=build /opt/stowage/package.json /opt/stowage/LICENSE ./
COPY --from=build /opt/stowage/node_modules node_modules
COPY --from=build /opt/stowage/dist dist
RUN ln -s /opt/stowage/dist/stowage.cjs /usr/local/bin/stowage \
 && install -d -o node -g node -m 700 /data

ENV NODE_ENV=production STOWAGE_HOST=0.0.0.0 STOWAGE_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 4000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + (process.env.STOWAGE_PORT || 4000) + '/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["stowage"]
CMD ["serve"]
