package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.CsvOptions.DateOrder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** The rows that a load set aside, taken out of its rejects file and read as those of the files that they came from. */
final class RejectsFile extends RowSource {
    private static final Pattern HEADER =
            Pattern.compile("\"?file\"?([,;\t])\"?line\"?\\1\"?column\"?\\1\"?reason\"?\\1\"?record\\b");
    private static final List<String> COLUMNS = List.of("file", "line", "column", "reason", "record");

    private final CsvFile csv;
    private final List<String> header;
    private final List<String> nullValues;
    private final Row row = new Row();
    private final Map<String, Character> decimalMarks = new HashMap<>();
    private final Map<String, DateOrder> dateOrders = new HashMap<>();
    private Conventions ofLines = Conventions.NONE;

    RejectsFile(CsvFile csv, CsvOptions options) {
        super(csv.text);
        this.csv = csv;
        header = headerOf(csv);
        nullValues = options.nullValues();
    }

    /** The options that read a rejects file as CSV, whichever were given for the files before it; empty for another file. */
    static Optional<CsvOptions> optionsFor(Path file) {
        Matcher header = HEADER.matcher(FileText.of(file, null).start(64));
        return header.lookingAt()
                ? Optional.of(new CsvOptions(
                        CsvOptions.Format.CSV,
                        header.group(1).charAt(0),
                        null,
                        0,
                        null,
                        null,
                        false,
                        true,
                        null,
                        List.of(),
                        List.of()))
                : Optional.empty();
    }

    private static List<String> headerOf(CsvFile csv) {
        return csv.names.stream().map(Names::fold).toList();
    }

    /** For a file that has been read once. */
    static boolean is(CsvFile csv) {
        return headerOf(csv).containsAll(COLUMNS);
    }

    private String field(Row reject, String column) {
        return header.contains(column) ? reject.text(header.indexOf(column)) : "";
    }

    /** A table may be meant to hold the rejects themselves. */
    static boolean isMeantFor(List<String> columns) {
        return !columns.isEmpty()
                && !columns.stream().map(Names::fold).toList().containsAll(List.of("reason", "record"));
    }

    @Override
    void read(Consumer<Row> rows) {
        Map<String, Set<String>> namesByFile = new HashMap<>();
        csv.read(reject -> {
            if (reject.problem != null) {
                rows.accept(reject);
                return;
            }
            // The apostrophe keeps a spreadsheet from running the line.
            String record = field(reject, "record").replaceFirst("^'(?=[-+=@\t\r])", "");
            Map<String, @Nullable String> fields = new LinkedHashMap<>();
            row.line = reject.line;
            row.problem = field(reject, "reason").endsWith(Utf8Check.PROBLEM) && record.contains("\uFFFD")
                    ? Utf8Check.PROBLEM
                    : split(record, conventionsOf(reject), fields);
            fill(record, fields);
            if (row.problem == null) {
                fields.keySet()
                        .forEach(name -> namesByFile
                                .computeIfAbsent(field(reject, "file"), first -> new HashSet<>())
                                .add(Names.fold(name)));
            }
            rows.accept(row);
        });
        if (Set.copyOf(namesByFile.values()).size() > 1) {
            throw mixed("have different columns");
        }
    }

    private Conventions conventionsOf(Row reject) {
        String json = field(reject, "conventions");
        if (json.isEmpty()) {
            return Conventions.NONE;
        }
        Conventions written;
        try {
            written = Json.read(json, Conventions.class);
        } catch (JacksonException e) {
            throw LoadproofException.invalid(
                    text.name() + " line " + reject.line
                            + " has conventions that no load wrote. Correct only the record.",
                    e);
        }
        agree(decimalMarks, written.decimalMarks());
        agree(dateOrders, written.dateOrders());
        ofLines = written.lines() == null ? ofLines : written;
        return written;
    }

    private <T> void agree(Map<String, T> known, Map<String, T> more) {
        more.forEach((column, way) -> {
            if (!known.computeIfAbsent(column, first -> way).equals(way)) {
                throw mixed("write \"" + column + "\" in different ways");
            }
        });
    }

    private LoadproofException mixed(String how) {
        return LoadproofException.invalid(text.name() + " has rows of files that " + how
                + ". Split it by its first column, and load the parts one by one.");
    }

    /** Returns why the record is no row, or null once its fields are in the map. */
    private @Nullable String split(String record, Conventions conventions, Map<String, @Nullable String> fields) {
        fields.putAll(conventions.folders());
        if (conventions.lines() != null) {
            return splitLine(record, conventions.lines(), fields);
        }
        try {
            Json.readObject(record)
                    .forEach((name, value) -> fields.put(
                            name, value == null ? null : value instanceof String string ? string : Json.write(value)));
            return null;
        } catch (LoadproofException e) {
            return "has a record that is not a JSON object";
        }
    }

    private @Nullable String splitLine(String line, Conventions.Lines layout, Map<String, @Nullable String> fields) {
        ReadBuffer bytes = new ReadBuffer(text, new ByteArrayInputStream(line.getBytes(UTF_8)));
        try (CsvTokenizer records = new CsvTokenizer(bytes, layout.separator(), layout.spaced(), layout.style())) {
            Row split = records.next();
            int width = layout.header().size();
            if (split == null || split.problem != null) {
                return split == null ? "has no record" : split.problem;
            } else if (split.size != width && !(layout.trailing() && split.size == width + 1 && split.isNull(width))) {
                return "has " + split.size + " fields where the header has " + width;
            }
            for (int i = 0; i < width; i++) {
                boolean isNull =
                        split.isNull(i) || (split.forms[i] == Row.Form.BARE && nullValues.contains(split.text(i)));
                fields.put(layout.header().get(i), isNull ? null : split.text(i));
            }
            fields.remove("");
            return records.next() == null ? null : "has more than one line in its record";
        }
    }

    /** The record comes first in the row's bytes, as what was written, and the fields follow it. */
    private void fill(String record, Map<String, @Nullable String> fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(record.getBytes(UTF_8));
        row.to = bytes.size();
        row.size = 0;
        fields.forEach((name, value) -> {
            int position = positionOf(name);
            if (value != null) {
                int start = bytes.size();
                bytes.writeBytes(value.getBytes(UTF_8));
                row.set(position, start, bytes.size(), value.isEmpty() ? Row.Form.QUOTED : Row.Form.BARE);
            }
        });
        row.bytes = bytes.toByteArray();
    }

    private int positionOf(String name) {
        return IntStream.range(0, names.size())
                .filter(i -> names.get(i).equalsIgnoreCase(name))
                .findFirst()
                .orElseGet(() -> {
                    if (names.size() == Limits.COLUMNS) {
                        throw Limits.tooManyColumns(text.name());
                    }
                    names.add(name);
                    return names.size() - 1;
                });
    }

    /** Those of the files that the rows came from. */
    Conventions conventions() {
        return new Conventions(decimalMarks, dateOrders, ofLines.lines(), ofLines.folders());
    }

    @Override
    List<String> notes() {
        return List.of("it is a rejects file, so its records were read");
    }
}
