package dev.loadproof.model;

import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One comparison, as it travels between the stages: tables as the catalog spells them, files by their absolute paths.
 *
 * @param load set when the source is the files of a load, and the target the table that they went into
 * @param absent set when a sweep found the table on the other side only
 * @param partitions the values of the option partition-by to compare, as text; null for the whole table
 * @param warnings what planning has found, for the result to pass on
 */
public record ComparisonSpec(
        Reference source,
        Reference target,
        TableOptions options,
        @Nullable Load load,
        @Nullable Role absent,
        @Nullable List<@Nullable String> partitions,
        Pins pins,
        List<String> warnings) {
    /**
     * The load that is being proved.
     *
     * @param replacedAll whether the event says that the load was a full refresh
     * @param hasLedger whether the table's database has a ledger, which may know more
     */
    public record Load(String id, boolean replacedAll, boolean hasLedger) {}

    public static ComparisonSpec of(Reference source, Reference target, TableOptions options) {
        return new ComparisonSpec(source, target, options, null, null, null, Pins.NONE, List.of());
    }

    public ComparisonSpec proving(Load proved) {
        return new ComparisonSpec(source, target, options, proved, absent, partitions, pins, warnings);
    }

    public ComparisonSpec with(TableOptions otherOptions, List<String> otherWarnings) {
        return new ComparisonSpec(source, target, otherOptions, load, absent, partitions, pins, otherWarnings);
    }

    public ComparisonSpec without(Role side) {
        return new ComparisonSpec(source, target, options, load, side, partitions, pins, warnings);
    }

    public ComparisonSpec limitedTo(@Nullable List<@Nullable String> values) {
        return new ComparisonSpec(source, target, options, load, absent, values, pins, warnings);
    }

    /** Has no effect on an engine without time travel. */
    public ComparisonSpec pinned(Role side, Pin pin) {
        return new ComparisonSpec(source, target, options, load, absent, partitions, pins.with(side, pin), warnings);
    }

    /** After the pinned past has turned out to be out of reach: by the times of the pinned statements, else the present. */
    public ComparisonSpec withLooserPins() {
        return new ComparisonSpec(source, target, options, load, absent, partitions, pins.loosened(), warnings);
    }

    public Reference side(Role role) {
        return role == Role.SOURCE ? source : target;
    }

    public List<TableReference> tables() {
        return Stream.of(source, target)
                .filter(TableReference.class::isInstance)
                .map(TableReference.class::cast)
                .toList();
    }

    public List<String> files() {
        return Stream.of(source, target)
                .flatMap(side -> side instanceof FileReference files ? files.paths().stream() : Stream.empty())
                .toList();
    }

    public @Nullable String role() {
        return options.get(TableOption.ROLE).orElse(null);
    }
}
