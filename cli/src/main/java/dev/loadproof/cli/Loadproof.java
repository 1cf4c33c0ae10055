package dev.loadproof.cli;

import dev.loadproof.cli.client.Client;
import dev.loadproof.cli.client.DirectClient;
import dev.loadproof.cli.client.Progress;
import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.Config;
import dev.loadproof.load.LoadRequests;
import dev.loadproof.load.LoadSummary;
import dev.loadproof.load.table.TableOperation;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loadproof for Java programs: the same loads and comparisons as the command, in this process. Options are those of the HTTP API. */
public final class Loadproof {
    /** A load, and the run that compared the table with its files. A failed load has the state FAILED and an error. */
    public record Loaded(LoadSummary load, Run proof) {
        public boolean isProved() {
            return proof.listedResults().stream().allMatch(result -> result.is(Verdict.MATCH));
        }
    }

    private final Client client;

    private Loadproof(Client client) {
        this.client = client;
    }

    public static Loadproof configuredBy(Path file) {
        return new Loadproof(new DirectClient(Config.read(file, List.of())));
    }

    public Loaded copy(String table, List<String> files, Map<String, ?> options) {
        return load(request(table, options).with("mode", "copy").with("files", files));
    }

    public Loaded merge(String table, List<String> files, List<String> key, Map<String, ?> options) {
        return load(request(table, options)
                .with("mode", "merge")
                .with("files", files)
                .with("key", key));
    }

    public Loaded insert(String table, List<? extends Map<String, ?>> records, Map<String, ?> options) {
        return load(request(table, options)
                .with("mode", "insert")
                .with(
                        "records",
                        Json.readObject(Json.write(Map.of("records", records))).get("records")));
    }

    public TableOperation.Answer operate(TableOperation operation, String table, Map<String, ?> options) {
        return client.operate(
                request(table, options).with("operation", operation.name()).members());
    }

    public Run compare(String source, String target, Map<String, ?> options) {
        return client.compare(
                request(null, options)
                        .with("source", source)
                        .with("target", target)
                        .members(),
                Progress.NONE);
    }

    private Loaded load(Request request) {
        if (LoadRequests.isDryRun(request.members())) {
            throw LoadproofException.invalid(
                    "A dry run gives statements, not a load. Use the command or the HTTP API for it.");
        }
        Client.ProvedLoad proved = client.load(request.members(), step -> {});
        return new Loaded(proved.load(), proved.proof());
    }

    private static Request request(@Nullable String table, Map<String, ?> options) {
        Request request = new Request().with("table", table);
        // As JSON would carry them, so that any object which Jackson can write will do.
        Json.readObject(Json.write(options)).forEach(request::with);
        return request;
    }
}
