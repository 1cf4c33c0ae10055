package dev.loadproof.warehouse.load;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files of one load, wherever they are. */
public interface Source extends AutoCloseable {
    /** The columns of a stage that say where a row came from: the file's place among the chosen, from 0, and the row's in it, from 1. */
    String FILE = "_loadproof_file";

    String ROW = "_loadproof_row";

    /** With {@link ReadOptions#deleteWhen}, the column of a stage that says whether a row deletes its key. */
    String DELETES = "_loadproof_deletes";
    /** What went into a stage. Its columns are named as their destinations are. The counts are by chosen file. */
    record Staged(List<Column> columns, List<Long> parsed, List<Long> rejected) {
        public List<Long> good() {
            return IntStream.range(0, parsed.size())
                    .mapToObj(i -> parsed.get(i) - rejected.get(i))
                    .toList();
        }

        /** The same, if that many rows are in the stage. A dry run has staged none. */
        public Staged holding(long rows, Writer writer) {
            if (!writer.sql().isDryRun() && rows != good().stream().reduce(0L, Long::sum)) {
                throw LoadproofException.invalid(
                        "The files changed while they were being read. Try again when they are complete.");
            }
            return this;
        }
    }
    /** Each file's checksum, by its path, in order. */
    Map<String, String> checksums();
    /** The checksums under which the ledger may also know the files, by their paths. */
    default Map<String, String> earlierChecksums() {
        return Map.of();
    }

    /** Opens some of the files, for all that follows. */
    void choose(List<String> paths);
    /** Says which columns the files are meant for, so that those without a header can take their names. */
    default void pairWith(List<Column> columns, boolean isCaseSensitive) {}

    /** The columns, those of expressions included. */
    List<String> names();

    List<String> namesIn(String path);
    /** The engine's type for each of the named columns, judged from all the rows. */
    List<ColumnType> typesToCreate(List<String> names);

    /** Those of the destinations that may grow and cannot hold all their numbers or times, with the types that these need. */
    Map<Column, ColumnType> outgrown(Map<String, Column> destinations, Predicate<Column> mayGrow);
    /** Creates the stage, with the rows that their destinations can hold unchanged.
     *
     * @param destinations the table's column for some of the {@link #names}
     * @param numbered whether the stage needs {@link #FILE} and {@link #ROW} */
    Staged stage(TableReference stage, Map<String, Column> destinations, boolean numbered);
    /** Whether a query of remote files gives those columns as they were last staged; empty if no query can read them. */
    default Optional<Boolean> agreesWithAQuery(Predicate<String> isCompared) {
        return Optional.empty();
    }

    /** Makes bad rows of these, for the next {@link #stage}. Only an engine whose {@link TableRules} find any needs it. */
    default void refuse(List<Refusal> rows) {
        throw new UnsupportedOperationException();
    }

    /** What was detected, in sentences without values. */
    List<String> notes();

    @Override
    void close();

    static Column deletesColumn(Writer writer) {
        return new Column(DELETES, writer.tables().typeFor(NeutralTypes.parse("BOOLEAN")), true);
    }

    /** The columns, followed by {@link #FILE} and {@link #ROW} if the rows are numbered. */
    static List<Column> withPosition(Writer writer, List<Column> columns, boolean numbered) {
        ColumnType number = writer.tables().typeFor(NeutralTypes.parse("BIGINT"));
        Stream<Column> position = Stream.of(FILE, ROW).map(name -> new Column(name, number, true));
        return numbered ? Stream.concat(columns.stream(), position).toList() : columns;
    }
}
