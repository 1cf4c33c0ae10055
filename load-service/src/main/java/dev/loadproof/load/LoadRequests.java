package dev.loadproof.load;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.configuration.Config;
import dev.loadproof.configuration.RequestLimits;
import dev.loadproof.configuration.SqlGuard;
import dev.loadproof.files.FileSet;
import dev.loadproof.load.change.LoadOptions;
import dev.loadproof.model.Ids;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.FileRoots;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.LoadRequest;
import dev.loadproof.warehouse.EngineFactory;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a request for a load, whether it comes from the command line or over HTTP. */
public final class LoadRequests {
    private static final List<String> KEYS = List.of("mode", "table", "files", "batch-id", "batch", "load-id");

    private enum Mode {
        COPY,
        MERGE,
        INSERT,
        FULL_REFRESH
    }

    private LoadRequests() {}
    /** Refuses whatever can be seen to be wrong without opening the warehouse. */
    public static LoadRequest read(Map<String, ? extends @Nullable Object> body, Config config, RequestLimits limits) {
        return read(body, config, limits, false);
    }

    /** As above, for what may be the retry of a committed load, whose files may be gone and whose rejects may be there. */
    public static LoadRequest readRetry(
            Map<String, ? extends @Nullable Object> body, Config config, RequestLimits limits) {
        return read(
                body, config, limits, Setting.ofRequest(body).find("load-id").isPresent());
    }

    private static LoadRequest read(
            Map<String, ? extends @Nullable Object> body, Config config, RequestLimits limits, boolean mayBeRetry) {
        Setting request = Setting.ofRequest(body)
                .allowOnly(
                        Stream.concat(KEYS.stream(), LoadOptions.KEYS.stream()).toList());
        Mode mode = request.find("mode").map(given -> given.choice(Mode.class)).orElse(Mode.COPY);
        TableReference table = TableReference.parseOne(request.required("table").text());
        boolean readsRemotely =
                EngineFactory.of(config.connection(table.connection())).loadsFromUrls();
        Map<String, @Nullable Object> options = request.plainMembers(LoadOptions.KEYS);
        if (mode == Mode.FULL_REFRESH) {
            options.put("full-refresh", true);
        }
        boolean hasRecords = mode == Mode.INSERT || request.find("records").isPresent();
        if (hasRecords) {
            // From the request itself: a setting would turn numbers into text.
            if (!(body.get("records") instanceof List<?> records)
                    || records.isEmpty()
                    || request.find("files").isPresent()) {
                throw request.error("\"records\" must be a list of JSON objects, given in place of \"files\".");
            }
            options.put("records", records.stream().map(Json::write).collect(joining("\n")));
        }
        LoadOptions checked = LoadOptions.in(Setting.of("The request", "the body", options), mode == Mode.MERGE);
        if (limits.guardsSql()) {
            checked.forEachSql(SqlGuard::checkExpression);
        }
        request.find("rejects").filter(file -> !mayBeRetry).ifPresent(file -> checkRejects(file.text(), limits));
        return new LoadRequest(
                idOrNew(request.textOrNull("load-id")),
                table.toString(),
                mode == Mode.MERGE,
                hasRecords
                        ? List.of(FileSet.RECORDS)
                        : filesIn(request.required("files"), limits.roots(), readsRemotely, mayBeRetry),
                request.find("batch-id")
                        .or(() -> request.find("batch"))
                        .map(Setting::text)
                        .orElse(null),
                options);
    }

    public static boolean isDryRun(Map<String, ? extends @Nullable Object> body) {
        return Setting.ofRequest(body).find("dry-run").map(Setting::flag).orElse(false);
    }
    /** A request must not be able to overwrite a file. */
    private static void checkRejects(String file, RequestLimits limits) {
        limits.roots().check(FileRoots.pathOf(file));
        if (limits.guardsSql() && Files.exists(FileRoots.pathOf(file), LinkOption.NOFOLLOW_LINKS)) {
            throw LoadproofException.invalid(file + " exists, and the rejects would replace it. Name a new file.");
        }
    }

    private static List<String> filesIn(Setting files, FileRoots roots, boolean readsRemotely, boolean mayBeGone) {
        List<String> places = files.texts();
        if (places.isEmpty() || places.stream().anyMatch(String::isBlank)) {
            throw files.mustBe("a list of at least one path");
        }
        places.forEach(roots::check);
        if (readsRemotely && places.stream().allMatch(FileRoots::isRemote)) {
            return places;
        }
        try {
            FileReference named = new FileReference(places);
            return (mayBeGone ? FileSet.resolveLoaded(named, roots) : FileSet.resolve(named, roots)).paths();
        } catch (LoadproofException e) {
            // A missing file is a fault in the request, not a missing resource.
            throw e.category() == LoadproofException.Category.NOT_FOUND
                    ? LoadproofException.invalid(e.message(), e)
                    : e;
        }
    }

    private static String idOrNew(@Nullable String loadId) {
        return loadId == null || loadId.isBlank() ? Ids.random() : loadId;
    }
}
