package dev.loadproof.comparison;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a comparison checked, as its result records it. */
public record Extent(
        String coverage,
        @Nullable String filter,
        List<String> excludedColumns,
        List<String> files,
        List<@Nullable String> partitions,
        boolean pinned,
        Map<String, String> options) {}
