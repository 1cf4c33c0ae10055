package dev.loadproof.platform.events;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.loadproof.config.Json;
import dev.loadproof.model.BucketHint;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Pins;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A comparison's spec and its bucket hint as the text that events carry. Golden files hold both to their released form. */
public final class SpecText {
    private record Spec(
            Side source,
            Side target,
            List<Level> options,
            ComparisonSpec.@Nullable Load load,
            @Nullable String absent,
            @Nullable List<@Nullable String> partitions,
            Pins pins,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            List<String> warnings) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Side(@Nullable String table, @Nullable List<String> files) {
        static Side of(Reference side) {
            return side instanceof FileReference files
                    ? new Side(null, files.paths())
                    : new Side(side.toString(), null);
        }

        Reference reference() {
            return table != null ? TableReference.parse(table) : new FileReference(requireNonNull(files));
        }
    }

    private record Level(
            Map<String, @Nullable Object> values,
            boolean own,
            @Nullable Boolean requested) {
        TableOptions options() {
            TableOptions options = own ? TableOptions.of(values).asOwn() : TableOptions.of(values);
            return requested != null && requested ? options.asRequested() : options;
        }
    }

    private static final Pattern HINT = Pattern.compile("1 (\\d{1,9}) (\\d{1,18}) (\\d{1,18}) (\\S+) ([\\d,]+)");

    private SpecText() {}

    public static String of(ComparisonSpec spec) {
        List<Level> levels = spec.options().levels().stream()
                .map(level -> new Level(level.written(), level.own(), level.requested()))
                .toList();
        return Json.write(new Spec(
                Side.of(spec.source()),
                Side.of(spec.target()),
                levels,
                spec.load(),
                Objects.toString(spec.absent(), null),
                spec.partitions(),
                spec.pins(),
                spec.warnings()));
    }

    public static ComparisonSpec specIn(String json) {
        Spec spec = Json.read(json, Spec.class);
        return new ComparisonSpec(
                spec.source.reference(),
                spec.target.reference(),
                spec.options.stream().map(Level::options).reduce(TableOptions.NONE, TableOptions::then),
                spec.load,
                spec.absent == null ? null : Role.valueOf(spec.absent.toUpperCase(Locale.ROOT)),
                spec.partitions,
                spec.pins,
                Objects.requireNonNullElse(spec.warnings, List.of()));
    }

    static String of(@Nullable BucketHint hint) {
        return hint == null
                ? ""
                : "1 " + hint.buckets() + " " + hint.sourceRows() + " " + hint.targetRows() + " " + hint.digest() + " "
                        + hint.differing().stream().map(String::valueOf).collect(joining(","));
    }

    /** Null for no hint, and for one that another version wrote. */
    static @Nullable BucketHint hintIn(String text) {
        Matcher parts = HINT.matcher(text);
        return !parts.matches()
                ? null
                : new BucketHint(
                        Integer.parseInt(parts.group(1)),
                        Long.parseLong(parts.group(2)),
                        Long.parseLong(parts.group(3)),
                        parts.group(4),
                        Stream.of(parts.group(5).split(",", -1))
                                .map(Integer::valueOf)
                                .toList());
    }
}
