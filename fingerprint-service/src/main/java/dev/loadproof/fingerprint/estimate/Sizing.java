package dev.loadproof.fingerprint.estimate;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.files.FileSizer;
import dev.loadproof.model.ComparisonSpec;
import dev.loadproof.model.Ids;
import dev.loadproof.model.Role;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.model.reference.Reference;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.model.run.Estimate;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Size;
import dev.loadproof.warehouse.Sizer;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers the sizes of one request's comparisons. It holds one connection at a time, so estimates cannot deadlock over a pool. */
final class Sizing {
    /** Finding the types of a CSV file means reading all of it, which an estimate can afford only for a small one. */
    private static final long LARGEST_CHECKED_FILES = 8_000_000;

    /** Leaves room to add two. */
    private static final long LARGEST_AMOUNT = Long.MAX_VALUE / 2;

    private final Warehouses warehouses;

    private final List<Estimate.Part> pairs = new ArrayList<>();
    private final List<String> states = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    Sizing(Warehouses warehouses) {
        this.warehouses = warehouses;
    }

    void add(ComparisonSpec spec) {
        if (spec.absent() != null) {
            addAbsent(spec);
            return;
        }
        try {
            Optional<Size> sourceFiles = filesOf(spec.source());
            Optional<Size> targetFiles = filesOf(spec.target());
            long fileBytes = Stream.concat(sourceFiles.stream(), targetFiles.stream())
                    .mapToLong(Size::bytes)
                    .sum();
            if (fileBytes > LARGEST_CHECKED_FILES
                    && !spec.files().stream().allMatch(file -> Names.fold(file).endsWith(".parquet"))) {
                warnings.add(
                        "The columns of large CSV files, and the options that name them, are checked only when the comparison runs.");
                add(
                        spec,
                        sourceFiles.orElseGet(() -> wholeTable((TableReference) spec.source())),
                        targetFiles.orElseGet(() -> wholeTable((TableReference) spec.target())));
            } else {
                try (PreparedComparison comparison =
                        PreparedComparison.prepare(spec, warehouses, Sizing::withColumnsAlone)) {
                    comparison.sides().forEach(side -> FilterCheck.requireSound(spec, side));
                    Size source = measure(comparison.source());
                    Size target = measure(comparison.target());
                    add(spec, sourceFiles.orElse(source), targetFiles.orElse(target));
                }
            }
        } catch (LoadproofException e) {
            throw Stream.of(spec.source(), spec.target())
                            .anyMatch(side -> e.message().contains(side.toString()))
                    ? e
                    : LoadproofException.of(
                            e.category(), spec.source() + " against " + spec.target() + ": " + e.message(), e);
        }
    }

    /** Asking what policies hide can wake a warehouse, and changes no size. */
    private static Relation withColumnsAlone(Warehouse warehouse, TableReference table) {
        try (Session session = warehouse.read()) {
            return new Relation(
                    warehouse,
                    session.dialect().nameOf(table),
                    session.engine().catalog().columnsOf(session, table),
                    List.of(),
                    Relation.Origin.TYPED);
        }
    }

    /** A table that a sweep found on one side only is reported without being read. */
    private void addAbsent(ComparisonSpec spec) {
        warnings.add((spec.absent() == Role.SOURCE ? spec.source() : spec.target())
                + " does not exist, which will be a mismatch.");
        Size nothing = new Size(0, 0, "absent");
        add(spec, nothing, nothing);
    }

    private void add(ComparisonSpec spec, Size source, Size target) {
        pairs.add(new Estimate.Part(
                spec.source().toString(),
                spec.target().toString(),
                Math.min(source.rows(), LARGEST_AMOUNT),
                Math.min(target.rows(), LARGEST_AMOUNT),
                Math.min(source.bytes(), LARGEST_AMOUNT) + Math.min(target.bytes(), LARGEST_AMOUNT)));
        states.add(Ids.derivedFrom(spec.source().toString(), spec.target().toString(), source.state(), target.state()));
    }

    private Optional<Size> filesOf(Reference side) {
        return side instanceof FileReference files
                ? Optional.of(
                        FileSizer.measure(files.paths().stream().map(Path::of).toList(), warehouses.scratch()))
                : Optional.empty();
    }

    private Size wholeTable(TableReference table) {
        Relation relation =
                warehouses.get(table.connection()).describe(List.of(table)).get(0);
        return measure(relation, relation.from() + " AS t");
    }

    private Size measure(Side side) {
        return measure(side.relation(), side.rows());
    }

    private Size measure(Relation relation, String from) {
        Warehouse warehouse = relation.warehouse();
        try (Session session = warehouse.read()) {
            Optional<Sizer> sizer = warehouse.engine().sizer(session);
            if (sizer.isEmpty()) {
                warnings.add("The connection " + warehouse.name()
                        + " gives no estimates, so its tables count as empty here.");
            }
            Size size = sizer.map(engine -> engine.measure(from, relation.columns()))
                    .orElse(new Size(0, 0, ""));
            return new Size(size.rows(), size.bytes(), size.state() + relation.columns());
        }
    }

    List<Estimate.Part> pairs() {
        return pairs;
    }

    Set<String> warnings() {
        return warnings;
    }

    String state() {
        return Ids.derivedFrom(states.stream().sorted().toArray(String[]::new));
    }
}
