package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.CsvOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A text file and what one pass over all its rows has found. */
final class ScannedFile {
    private final RowSource source;
    private final List<Profile> profiles = new ArrayList<>();
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private final boolean isThorough;

    private long rows;
    private int longestRow;
    private @Nullable String firstProblem;

    private ScannedFile(RowSource source, boolean isThorough) {
        this.source = source;
        this.isThorough = isThorough;
        source.read(this::add);
        if (source instanceof RejectsFile rejects) {
            Conventions known = rejects.conventions();
            for (int i = 0; i < source.names.size(); i++) {
                Profile profile = profileAt(i);
                Optional.ofNullable(known.decimalMarks().get(source.names.get(i)))
                        .ifPresent(mark -> profile.marks.settle(mark == '.'));
                Optional.ofNullable(known.dateOrders().get(source.names.get(i)))
                        .ifPresent(order -> profile.orders.settle(order == CsvOptions.DateOrder.DMY));
            }
        }
    }

    /** The rows within it, if it is a rejects file; else itself. */
    ScannedFile unpacked(CsvOptions options) {
        return source instanceof CsvFile csv && RejectsFile.is(csv)
                ? new ScannedFile(new RejectsFile(csv, options), false).named()
                : this;
    }

    static ScannedFile of(Path file, CsvOptions given) {
        CsvOptions options = RejectsFile.optionsFor(file).orElse(given);
        boolean isJson = FileFormat.of(file, options) == CsvOptions.Format.JSON;
        Function<FileText, ScannedFile> scan =
                text -> new ScannedFile(isJson ? new JsonFile(text) : new CsvFile(text, options), false);
        FileText text = FileText.of(file, options.encoding());
        ScannedFile scanned = scan.apply(text);
        boolean isNotUtf8 = !text.isDeclared() && scanned.source.utf8.suggestsOlderEncoding();
        return (isNotUtf8 ? scan.apply(text.assumingWindows1252()) : scanned).named();
    }

    /** Scans again, this time noting numbers and dates even in columns that also hold text. */
    ScannedFile thoroughly() {
        return new ScannedFile(source, true).named();
    }

    private void add(Row row) {
        rows++;
        longestRow = Math.max(longestRow, row.to - row.from);
        if (row.problem == null) {
            for (int field = 0; field < row.size; field++) {
                profileAt(field).add(row, field);
            }
        } else if (firstProblem == null) {
            firstProblem = name() + " line " + row.line + " " + row.problem + ".";
        }
    }

    /** Settles the column names. A column with neither a name nor a value comes from a stray separator, and is dropped. */
    private ScannedFile named() {
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < source.names.size(); i++) {
            String written = source.names.get(i);
            String name = written.isEmpty() ? "column" + (i + 1) : written;
            if (name.contains("\0")
                    || (name.contains("\uFFFD")
                            && firstProblem == null
                            && !source.text.isDeclared()
                            && source.text.assumedEncoding().isEmpty())) {
                throw LoadproofException.invalid(name()
                        + " has a column name that is not text. Correct it, or name the encoding with --encoding.");
            }
            if (!written.isEmpty() || profileAt(i).hasValues) {
                if (!seen.add(Names.fold(name))) {
                    throw LoadproofException.invalid(name() + " names the column \"" + name
                            + "\" twice. Rename one of them, or pass --skip-rows if that line is not the header.");
                }
                positions.put(name, i);
            }
        }
        return this;
    }

    String name() {
        return source.text.name();
    }

    RowSource source() {
        return source;
    }

    /** The position of each column, in order. */
    Map<String, Integer> positions() {
        return positions;
    }

    Profile profileAt(int position) {
        while (profiles.size() <= position) {
            profiles.add(new Profile(isThorough));
        }
        return profiles.get(position);
    }

    Stream<Profile> profiles() {
        return profiles.stream();
    }

    long rows() {
        return rows;
    }

    int longestRow() {
        return longestRow;
    }

    Optional<String> firstProblem() {
        return Optional.ofNullable(firstProblem);
    }

    /** A hint at the decimal mark. JSON has decimal points, as comma-separated files do, so it counts as one. */
    char separator() {
        return source instanceof CsvFile csv ? csv.separator() : ',';
    }
}
