package dev.loadproof.comparison.cause;

import dev.loadproof.comparison.PreparedComparison;
import dev.loadproof.comparison.ReadTransactions;
import dev.loadproof.comparison.RowReader;
import dev.loadproof.comparison.Side;
import dev.loadproof.files.FileTable;
import dev.loadproof.model.Role;
import dev.loadproof.model.option.PerSide;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.FileReference;
import dev.loadproof.warehouse.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Recognises missing or repeated rows as the whole of the source, or of one of its files. */
final class WholeFiles {

    private static final int MOST_FILES_READ = 100;

    private final PreparedComparison comparison;
    private final ReadTransactions reads;
    private final Side source;

    WholeFiles(PreparedComparison comparison, ReadTransactions reads) {
        this.comparison = comparison;
        this.reads = reads;
        this.source = comparison.source();
    }

    List<String> behind(Surplus surplus) {
        if (surplus.group() != Surplus.Group.MISSING && surplus.group() != Surplus.Group.COPIES_IN_TARGET) {
            return List.of();
        }
        long sourceRows = reads.inHand()
                .map(rows -> rows.count(Role.SOURCE))
                .orElseGet(() -> reads.of(source).count(source.rows()));
        boolean isAll = surplus.group() == Surplus.Group.MISSING
                ? surplus.rows() == sourceRows
                : surplus.distinctRows() == sourceRows && surplus.hasEqualCopies();
        if (isAll) {
            return List.of(sentence(comparison.spec().source().toString(), surplus, sourceRows));
        }
        if (comparison.spec().load() == null
                && comparison.spec().source() instanceof FileReference files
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
        Session session = reads.of(source);
        if (!session.engine().readsLocalFiles()
                || !comparison.option(TableOption.SELECT).equals(PerSide.NEITHER)) {
            return Optional.empty();
        }
        try (FileTable table = FileTable.open(session, List.of(file), comparison.option(TableOption.CSV))) {
            Side alone =
                    new Side(Role.SOURCE, table.facing(source.relation().columns()), source.filter(), source.zone());
            long rows = session.count(alone.rows());
            boolean fits = rows > 0
                    && surplus.rows() % rows == 0
                    && digestOf(alone) * (surplus.rows() / rows) == surplus.digest();
            return fits ? Optional.of(sentence(file.getFileName().toString(), surplus, rows)) : Optional.empty();
        }
    }

    private long digestOf(Side file) {
        AtomicLong digest = new AtomicLong();
        new RowReader(file, comparison.columns())
                .forEach(reads.of(file), file.rows(), row -> digest.addAndGet(Surplus.digestOf(Arrays.asList(row))));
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
