# From the checkout's root: docker build -f config/service/Dockerfile -t larkcrew .
# We have not built this image. See docs/running.md.
FROM node:24-bookworm AS build
WORKDIR /source
COPY package.json package-lock.json tsconfig.json build.ts LICENSE README.md README.zh-CN.md ./
COPY config config
COPY docs docs
COPY handlers handlers
COPY src src
RUN npm pack && npm install --global --prefix /opt/larkcrew --allow-scripts=better-sqlite3 ./larkcrew-*.tgz

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates fontconfig fonts-noto-cjk git tini \
    fonts-liberation libreoffice-calc libreoffice-impress libreoffice-writer tesseract-ocr tesseract-ocr-chi-sim \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 0700 /data
COPY --from=build /opt/larkcrew /opt/larkcrew
ENV PATH=/opt/larkcrew/bin:$PATH LARKCREW_HOME=/data LARKCREW_HOST=0.0.0.0 LARKCREW_PORT=3000
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.LARKCREW_PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "larkcrew"]
CMD ["serve"]
