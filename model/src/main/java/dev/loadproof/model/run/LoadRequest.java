package dev.loadproof.model.run;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A load that has been accepted. Its options are as they were written, by their keys. */
public record LoadRequest(
        String loadId,
        String table,
        boolean merges,
        List<String> files,
        @Nullable String batchId,
        Map<String, @Nullable Object> options) {}
