package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.files.Row.Form;
import dev.loadproof.model.option.CsvOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The data rows of a CSV file: those below its header that are not empty. */
final class CsvFile extends RowSource {

    private final CsvOptions options;
    private final CsvLayout layout;
    private final List<byte[]> nullValues;

    private long emptyRows;
    private Optional<String> lineEnd = Optional.empty();

    CsvFile(FileText text, CsvOptions options) {
        super(text);
        this.options = options;
        this.layout = CsvLayout.of(text, options);
        this.nullValues =
                options.nullValues().stream().map(word -> word.getBytes(UTF_8)).toList();
    }

    @Override
    void read(Consumer<Row> rows) {
        emptyRows = 0;
        try (CsvTokenizer records = layout.open(text)) {
            records.skipLines(layout.linesAbove());
            if (hasHeader()) {
                readHeader(records.next(), records);
            } else if (layout.width() > Limits.COLUMNS) {
                throw Limits.tooManyColumns(text.name());
            } else if (names.isEmpty()) {
                IntStream.rangeClosed(1, layout.width()).forEach(column -> names.add("column" + column));
            }
            for (Row row = records.next(); row != null; row = records.next()) {
                if (layout.style() == EscapedRecord.Style.ONLY_ESCAPES
                        ? row.from == row.to && names.size() > 1
                        : row.isEmpty()) {
                    emptyRows++;
                    if (!keepsEmptyRows() || row.size != names.size()) {
                        continue;
                    }
                }
                if (!records.isAscii() && !utf8.passes(row)) {
                    row.problem = Utf8Check.PROBLEM;
                }
                checkWidth(row);
                if (!nullValues.isEmpty()) {
                    markNulls(row);
                }
                rows.accept(row);
            }
            lineEnd = records.regularLineEnd();
        }
    }

    /** In a file of one column, an empty line is the only way to write NULL. */
    private boolean keepsEmptyRows() {
        return requireNonNullElse(options.keepEmptyRows(), names.size() == 1);
    }

    boolean hasHeader() {
        return !Boolean.FALSE.equals(options.header());
    }

    private void readHeader(@Nullable Row header, CsvTokenizer records) {
        if (header == null) {
            throw LoadproofException.invalid(
                    text.name() + " has no header on line " + (layout.linesAbove() + 1) + ". Check --skip-rows.");
        }
        String place = text.name() + " line " + header.line;
        if (header.size > Limits.COLUMNS) {
            throw Limits.tooManyColumns(place);
        }
        if (!records.isAscii() && !utf8.passes(header)) {
            // An undeclared encoding is judged by all the rows, after which the file is read again.
            if (text.isDeclared()) {
                throw LoadproofException.invalid(place + " is not valid UTF-8. Name the encoding with --encoding.");
            }
        } else if (header.problem != null) {
            throw LoadproofException.invalid(place + " " + header.problem + ". Correct the header.");
        }
        names.clear();
        header.texts().forEach(name -> names.add(name.replaceAll("^[\\h\\s\\uFEFF]+|(?<![\\h\\s])[\\h\\s]+$", "")));
    }

    private void checkWidth(Row row) {
        if (layout.trailing() && row.size == names.size() + 1 && row.isNull(names.size())) {
            row.size--;
        }
        if (row.size != names.size() && row.problem == null) {
            row.problem = "has " + (row.size > Limits.COLUMNS ? "over " + Limits.COLUMNS : row.size)
                    + (row.size == 1 ? " field" : " fields") + " where the header has " + names.size();
        }
    }

    private void markNulls(Row row) {
        for (int i = 0; i < row.size; i++) {
            for (byte[] word : nullValues) {
                if (row.forms[i] == Form.BARE
                        && Arrays.equals(row.bytes, row.starts[i], row.ends[i], word, 0, word.length)) {
                    row.forms[i] = Form.NULL;
                }
            }
        }
    }

    Conventions.Lines linesOf(List<String> header) {
        return new Conventions.Lines(header, layout.separator(), layout.spaced(), layout.trailing(), layout.style());
    }

    char separator() {
        return layout.separator();
    }

    /** The line end, if DuckDB's reader is sure to see the same rows in the file as it is. */
    Optional<String> lineEndIfPlain() {
        boolean plain = text.encoding().equals(UTF_8)
                && layout.isPlain()
                && !names.isEmpty()
                && emptyRows == 0
                && nullValues.isEmpty();
        return lineEnd.filter(end -> plain);
    }

    @Override
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        boolean asNamed = layout.separator() == (Names.fold(text.name()).contains(".tsv") ? '\t' : ',');
        if (options.separator() == null && !asNamed && names.size() > 1) {
            notes.add("the separator is " + (layout.separator() == '\t' ? "tab" : "\"" + layout.separator() + "\"")
                    + " (--separator)");
        }
        if (layout.separator() == '\t' && layout.style() == EscapedRecord.Style.QUOTES_AND_ESCAPES) {
            notes.add("quotes enclose fields, and are not part of them");
        }
        if (layout.spaced()) {
            notes.add("the space after each separator is not part of the field");
        }
        if (options.skipRows() == null && hasHeader() && layout.linesAbove() > 0) {
            notes.add("the header is on line " + (layout.linesAbove() + 1)
                    + ", and what is above it was skipped (--skip-rows)");
        }
        if (options.keepEmptyRows() == null && emptyRows > 0) {
            notes.add(emptyRows
                    + (emptyRows == 1 ? " empty row was " : " empty rows were ")
                    + (keepsEmptyRows() ? "read as NULL (--no-keep-empty-rows)" : "skipped (--keep-empty-rows)"));
        }
        return notes;
    }
}
