package dev.loadproof.diff.cause;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.ColumnPair;
import dev.loadproof.comparison.Comparison;
import dev.loadproof.comparison.Role;
import dev.loadproof.comparison.Side;
import dev.loadproof.comparison.Snapshot;
import dev.loadproof.config.FileReference;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.duckdb.DuckDb;
import dev.loadproof.warehouse.files.FileTable;
import dev.loadproof.warehouse.types.Domain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Recognises missing or repeated rows as the whole of the source, or of one of its files. */
final class WholeFiles {

    private static final int MOST_FILES_READ = 100;

    private final Comparison comparison;
    private final Snapshot snapshot;
    private final Side source;

    WholeFiles(Comparison comparison, Snapshot snapshot) {
        this.comparison = comparison;
        this.snapshot = snapshot;
        this.source = comparison.source();
    }

    List<String> behind(Surplus surplus) {
        if (surplus.group() != Surplus.Group.MISSING && surplus.group() != Surplus.Group.COPIES_IN_TARGET) {
            return List.of();
        }
        long sourceRows = snapshot.of(source).count(source.rows());
        boolean isAll = surplus.group() == Surplus.Group.MISSING
                ? surplus.rows() == sourceRows
                : surplus.distinctRows() == sourceRows && surplus.hasEqualCopies();
        if (isAll) {
            return List.of(sentence(comparison.task().source().toString(), surplus, sourceRows));
        }
        if (comparison.task().source() instanceof FileReference files
                && files.paths().size() > 1
                && files.paths().size() <= MOST_FILES_READ) {
            return files.paths().stream()
                    .map(Path::of)
                    .filter(Files::isRegularFile)
                    .flatMap(file -> behind(surplus, file).stream())
                    .limit(1)
                    .toList();
        }
        return List.of();
    }

    private Optional<String> behind(Surplus surplus, Path file) {
        Session session = snapshot.of(source);
        if (!(session.dialect() instanceof DuckDb)) {
            return Optional.empty();
        }
        Side alone = new Side(
                Role.SOURCE,
                FileTable.open(session, List.of(file)).facing(source.relation().columns()),
                source.filter());
        long rows = session.count(alone.rows());
        if (rows == 0 || surplus.rows() % rows != 0 || digestOf(alone) * (surplus.rows() / rows) != surplus.digest()) {
            return Optional.empty();
        }
        return Optional.of(sentence(file.getFileName().toString(), surplus, rows));
    }

    private long digestOf(Side file) {
        List<ColumnPair> columns = comparison.columns();
        List<Domain> domains = columns.stream().map(ColumnPair::domain).toList();
        AtomicLong digest = new AtomicLong();
        snapshot.of(file).stream(
                columns.stream().map(file::spell).collect(joining(", ", "SELECT ", " FROM " + file.rows())), row -> {
                    List<@Nullable String> values = new ArrayList<>();
                    for (int i = 0; i < domains.size(); i++) {
                        String spelled = row.getString(i + 1);
                        values.add(spelled == null ? null : domains.get(i).canonical(spelled));
                    }
                    digest.addAndGet(Surplus.digestOf(values));
                });
        return digest.get();
    }

    private static String sentence(String name, Surplus surplus, long rows) {
        long times = surplus.rows() / rows + 1;
        return "every row of " + name
                + (surplus.group() == Surplus.Group.MISSING
                        ? " is missing"
                        : " is there " + (times == 2 ? "twice" : Words.number(times) + " times"));
    }
}
