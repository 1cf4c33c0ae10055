package dev.loadproof.load;

import dev.loadproof.config.Config;
import dev.loadproof.config.FileReference;
import dev.loadproof.config.FileRoots;
import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Setting;
import dev.loadproof.config.TableReference;
import dev.loadproof.load.copy.CopyOptions;
import dev.loadproof.schemas.Ids;
import dev.loadproof.schemas.events.internal.LoadRequested;
import dev.loadproof.warehouse.files.FileSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a request for a load, whether it comes from the command line or over HTTP. */
public final class LoadRequests {
    private static final List<String> KEYS = List.of("mode", "table", "files", "batch-id", "load-id");

    private LoadRequests() {}

    /** Refuses whatever can be seen to be wrong without opening the warehouse. */
    public static LoadRequested read(String json, Config config, FileRoots roots) {
        Setting request = Setting.ofRequest(json)
                .allowOnly(
                        Stream.concat(KEYS.stream(), CopyOptions.KEYS.stream()).toList());
        request.find("mode")
                .filter(mode -> !mode.text().equalsIgnoreCase("copy"))
                .ifPresent(mode -> {
                    throw mode.mustBe("copy");
                });
        TableReference table = TableReference.parseOne(request.required("table").text());
        config.connection(table.connection());
        Setting files = request.required("files");
        if (files.texts().isEmpty() || files.texts().stream().anyMatch(String::isBlank)) {
            throw files.mustBe("a list of at least one path");
        }
        CopyOptions.in(request);
        List<String> paths;
        try {
            paths = FileSet.resolve(new FileReference(files.texts()), roots).paths();
        } catch (LoadproofException e) {
            // A missing file is a fault in the request, not a missing resource.
            throw e.category() == LoadproofException.Category.NOT_FOUND
                    ? LoadproofException.invalid(e.message(), e)
                    : e;
        }
        return new LoadRequested(
                idOrNew(request.textOrNull("load-id")),
                table.toString(),
                "COPY",
                paths,
                request.textOrNull("batch-id"),
                Json.write(request.plainMembers(CopyOptions.KEYS)));
    }

    static String idOrNew(@Nullable String loadId) {
        return loadId == null || loadId.isBlank() ? Ids.random() : loadId;
    }
}
