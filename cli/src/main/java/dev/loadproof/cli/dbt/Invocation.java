package dev.loadproof.cli.dbt;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Ids;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The last dbt command in a project, and the models, seeds and snapshots that it was to build. */
public record Invocation(String id, Manifest manifest, List<Build> builds) {
    private static final Set<String> BUILDING_COMMANDS = Set.of("build", "run", "seed", "snapshot", "clone", "retry");
    private static final String IF_MISSING = "Run dbt build first, or give --target-path the folder that it wrote to.";

    /** The status is in dbt's words. */
    public record Build(Node model, String status) {
        public boolean succeeded() {
            return status.equals("success");
        }

        /** A microbatch model may have failed in some batches and written the others. */
        public boolean wrote() {
            return succeeded() || status.equals("partial success");
        }
    }

    private record RunResults(
            Metadata metadata,
            @Nullable Args args,
            @JsonProperty(required = true) List<Entry> results) {}

    private record Metadata(@Nullable String invocationId) {}

    private record Args(@Nullable String which) {}

    private record Entry(
            String uniqueId, String status, @Nullable String relationName) {}

    public static Invocation in(Path targetPath) {
        RunResults run = Artifact.RUN_RESULTS.read(targetPath, RunResults.class, IF_MISSING);
        String command = Optional.ofNullable(run.args).map(Args::which).orElse("(unknown)");
        // Other commands also report "success" for each model, and replace the file.
        if (!BUILDING_COMMANDS.contains(command)) {
            throw LoadproofException.invalid("The run_results.json in " + targetPath + " is from dbt "
                    + (command.equals("generate") ? "docs generate" : command)
                    + ", which builds no model. Run this straight after dbt build or dbt run.");
        }
        Manifest manifest = new Manifest(targetPath, IF_MISSING);
        List<Build> builds = run.results.stream()
                .filter(entry -> Node.isBuilt(entry.uniqueId))
                .filter(entry -> !Set.of("no-op", "reused").contains(entry.status))
                .map(entry -> new Build(nodeOf(entry, manifest, targetPath), entry.status))
                .filter(build -> build.model.hasTable())
                .toList();
        return new Invocation(requireNonNullElseGet(run.metadata.invocationId, Ids::random), manifest, builds);
    }

    /** dbt parse and dbt ls replace the manifest alone, perhaps with that of another target. */
    private static Node nodeOf(Entry entry, Manifest manifest, Path targetPath) {
        return manifest.node(entry.uniqueId)
                .filter(node -> entry.relationName == null || entry.relationName.equals(node.relationName()))
                .orElseThrow(
                        () -> LoadproofException.invalid(
                                "The manifest.json in " + targetPath + " does not have " + entry.uniqueId
                                        + " where run_results.json says that it was built, so a later dbt command has replaced it. Run this straight after dbt build or dbt run."));
    }
}
