package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The columns that name=value folders give their files. The values are written to a CSV file with a row for each file,
 * and so are typed as any other text is.
 */
final class FolderColumns implements AutoCloseable {
    private final List<Path> files;
    private final List<Map<String, @Nullable String>> partitions;
    private final List<String> names = new ArrayList<>();
    private @Nullable TemporaryFile listing;
    private @Nullable TextTable table;

    FolderColumns(Session duckDb, List<Path> files, FileContents contents, CsvOptions options) {
        this.files = files;
        partitions = files.stream().map(FoundPath::partitionOf).toList();
        Names<String> own = Names.of(contents.names());
        Set<String> keys = new LinkedHashSet<>();
        partitions.forEach(partition -> keys.addAll(partition.keySet()));
        for (String key : keys) {
            own.find(key).ifPresentOrElse(column -> requireAgreement(duckDb, contents, column, key), () -> add(key));
        }
        if (!names.isEmpty()) {
            listing = new TemporaryFile("folder names");
            table = new TextTable(duckDb.warehouse(), List.of(write(listing.path())), options.forOwnCsv());
        }
    }

    private void add(String key) {
        for (int i = 0; i < files.size(); i++) {
            if (!partitions.get(i).containsKey(key)) {
                throw LoadproofException.invalid(
                        FoundPath.nameOf(files.get(i)) + " lies in no folder " + key
                                + "=…, as other files do, so it has no value for that column. Move it, or take the files separately.");
            }
        }
        names.add(key);
    }

    /** Some writers keep the column in the files as well. */
    private void requireAgreement(Session duckDb, FileContents contents, String column, String key) {
        FileRows rows = contents.rows(contents.names().stream()
                .map(name -> new Column(name, NeutralTypes.TEXT, true))
                .toList());
        String field = rows.fields().get(contents.names().indexOf(column)).raw();
        duckDb.stream(
                "SELECT DISTINCT " + FileRows.FILE + ", " + field + " FROM " + rows.from() + " WHERE "
                        + FileRows.PROBLEM + " IS NULL",
                row -> {
                    Map<String, @Nullable String> partition = partitions.get(row.getInt(1));
                    if (partition.containsKey(key) && !plain(partition.get(key)).equals(plain(row.getString(2)))) {
                        throw LoadproofException.invalid(
                                FoundPath.nameOf(files.get(row.getInt(1))) + " has a value in the column \"" + column
                                        + "\" that is not its folder's. Rename the folders, or name the files one by one to read only what they hold.");
                    }
                });
    }

    /** One spelling for a value that a folder and a file may write differently, as in month=01. */
    private static String plain(@Nullable String text) {
        if (text == null || NullWords.is(text)) {
            return "";
        } else if (text.matches("-?\\d{1,100}([.]\\d{1,100})?")) {
            return new BigDecimal(text).stripTrailingZeros().toPlainString();
        }
        DateText date = DateText.parse(text, CsvOptions.DateOrder.DMY);
        return date != null
                ? date.iso().replaceFirst("( 00:00:00)?Z?$", "")
                : text.matches("True|False") ? Names.fold(text) : text;
    }

    private Path write(Path file) {
        List<String> lines = new ArrayList<>(List.of(lineOf(name -> name)));
        partitions.forEach(partition -> lines.add(lineOf(partition::get)));
        try {
            return Files.write(file, lines);
        } catch (IOException e) {
            throw TemporaryFile.failure(e);
        }
    }

    private String lineOf(Function<String, @Nullable String> valueOf) {
        StringJoiner line = new StringJoiner(",");
        for (String name : names) {
            String value = valueOf.apply(name);
            line.add(value == null ? "" : '"' + value.replace("\"", "\"\"") + '"');
        }
        return line.toString();
    }

    List<String> names() {
        return table == null ? List.of() : table.names();
    }

    boolean has(String name) {
        return names.stream().anyMatch(name::equalsIgnoreCase);
    }

    /** A shell expands an unquoted glob, after which nothing says where the partitions start. */
    Optional<String> note() {
        long folders = files.stream()
                .filter(file -> !FoundPath.isMarked(file))
                .map(Path::getParent)
                .filter(folder ->
                        folder != null && folder.getNameCount() > 0 && FoundPath.isPartition(folder.getFileName()))
                .distinct()
                .count();
        return Optional.of(
                        "The files were named one by one, so their name=value folders are not columns. Name the folder above those, or quote the glob.")
                .filter(note -> folders > 1);
    }

    /** Empty if the folders give no column. */
    Optional<TextTable> table() {
        return Optional.ofNullable(table);
    }

    /** The rows with a field for each of these columns, read in the given way. */
    FileRows addedTo(FileRows rows, Function<TextTable, FileRows> reading) {
        if (table == null) {
            return rows;
        }
        FileRows values = reading.apply(table);
        List<FileRows.Field> fields = new ArrayList<>(rows.fields());
        StringBuilder select = new StringBuilder("(SELECT *");
        for (FileRows.Field field : values.fields()) {
            // A list is looked up by the file's place. A join could reorder the rows, or hold them in memory.
            BinaryOperator<String> lookUp = (part, sql) -> {
                String alias = "lp_folder_" + part + fields.size();
                select.append(", (SELECT list(%s ORDER BY %s) FROM %s)[%s + 1] AS %s"
                        .formatted(sql, FileRows.ROW, values.from(), FileRows.FILE, alias));
                return alias;
            };
            String misfit = field.misfit();
            fields.add(new FileRows.Field(
                    field.column(),
                    lookUp.apply("raw", field.raw()),
                    lookUp.apply("value", field.value()),
                    misfit == null ? null : lookUp.apply("misfit", misfit),
                    field.wholeDigits()));
        }
        return new FileRows(select + " FROM " + rows.from() + ")", fields, rows.hasProblems());
    }

    @Override
    public void close() {
        table().ifPresent(TextTable::close);
        Optional.ofNullable(listing).ifPresent(TemporaryFile::close);
    }
}
