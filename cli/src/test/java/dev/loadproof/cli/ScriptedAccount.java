package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.loadproof.report.result.Result;
import dev.loadproof.testkit.TestDatabase;
import dev.loadproof.testkit.snowflake.LoopbackSnowflake;
import dev.loadproof.testkit.snowflake.TestSnowflake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A database of its own on the loopback Snowflake, as the connection wh. */
final class ScriptedAccount implements AutoCloseable {
    final LoopbackSnowflake server;
    final String url;
    private final TestDatabase engine = new TestSnowflake();

    ScriptedAccount(Path folder) {
        assumeTrue(!TestSnowflake.isLive(), "a real account cannot be scripted");
        server = TestSnowflake.loopback();
        url = engine.newDatabase(folder);
    }

    String database() {
        return url.replaceFirst(".*=", "");
    }

    /** As the server's account takes a name. */
    String named(String table) {
        return database() + ".PUBLIC." + table;
    }

    void sql(String... statements) {
        engine.execute(url, statements);
    }

    List<String> query(String sql) {
        return engine.query(url, sql);
    }

    Result compare(String source, String target, String options) {
        return new Rig(Map.of("wh", url)).compare("wh:" + source, "wh:" + target, options);
    }

    CommandResult run(String... arguments) {
        return CommandResult.of(
                Stream.concat(Stream.of(arguments), Stream.of("--connection", "wh=" + url, "--format", "json"))
                        .toList());
    }

    /** The counts of a load that was proved. */
    JsonNode loaded(String... arguments) {
        CommandResult result =
                run(Stream.concat(Stream.of("load"), Stream.of(arguments)).toArray(String[]::new));
        assertThat(result.status()).as(result.err() + result.out()).isZero();
        return result.json().path("load");
    }

    @Override
    public void close() {
        server.reset();
    }
}
