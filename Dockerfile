FROM maven:3.9.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
ARG LOADPROOF_BUILD_OPTS=
RUN mvn --batch-mode --quiet -Dquick -Dmaven.test.skip $LOADPROOF_BUILD_OPTS package

FROM eclipse-temurin:17.0.15_6-jre-jammy
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home --home-dir /data loadproof
COPY --from=build /source/cli/target/dist/loadproof /opt/loadproof
USER 10001
WORKDIR /data
ENV PATH=/opt/loadproof:$PATH
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=90s --retries=6 \
    CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/actuator/health"]
ENTRYPOINT ["loadproof"]
CMD ["up"]
