package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.files.Reading.Respeller;
import dev.loadproof.files.Row.Form;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.scratch.TemporaryFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of files that DuckDB cannot read as they are, written again as strict CSV: for each row its file and line,
 * then each field as it was written and, where SQL could not cast that, in standard form.
 */
final class CleanCopy {
    /** A position past the end of every row, which therefore reads as NULL. */
    private static final int NO_FIELD = Integer.MAX_VALUE;

    private final List<TextColumn> columns;
    private final List<Reading> readings;
    private final BitSet withMisfits = new BitSet();
    private final TemporaryFile file;
    private byte[] buffer = new byte[1 << 17];
    private int filled;
    private int longestRow;
    private long rowNumber;
    private boolean hasLineBreaks;

    CleanCopy(List<ScannedFile> files, List<TextColumn> columns, List<Reading> readings, TemporaryFile file) {
        this.columns = columns;
        this.readings = readings;
        this.file = file;
        try (OutputStream out = Files.newOutputStream(file.path())) {
            for (int i = 0; i < files.size(); i++) {
                write(files.get(i), i, out);
            }
            out.write(buffer, 0, filled);
        } catch (IOException e) {
            throw TemporaryFile.failure(e);
        }
    }

    private void write(ScannedFile scanned, int index, OutputStream out) {
        int[] positions = columns.stream()
                .mapToInt(column -> column.in(scanned).map(FileColumn::position).orElse(NO_FIELD))
                .toArray();
        rowNumber = 0;
        scanned.source().read(row -> {
            int start = filled;
            appendBare(index + "," + ++rowNumber + "," + row.line + ",");
            appendText(row.problem);
            appendBare(",");
            appendText(row.problem == null ? null : row.written());
            for (int i = 0; i < positions.length; i++) {
                appendField(row, row.problem == null ? positions[i] : NO_FIELD, i, scanned);
            }
            appendBare("\n");
            longestRow = Math.max(longestRow, filled - start);
            flushIfFull(out);
        });
        if (rowNumber != scanned.rows()) {
            throw LoadproofException.invalid(
                    scanned.name() + " changed while it was being read. Try again when it is complete.");
        }
    }

    private void appendField(Row row, int field, int column, ScannedFile scanned) {
        appendBare(",");
        if (!row.isNull(field)) {
            appendQuoted(row.bytes, row.starts[field], row.ends[field], row.forms[field] == Form.QUOTED);
        }
        Map<ScannedFile, Respeller> respellers = readings.get(column).respellers();
        if (!respellers.isEmpty()) {
            String respelled = row.isNull(field)
                    ? null
                    : requireNonNull(respellers.get(scanned)).apply(row, field);
            if (Reading.MISFIT.equals(respelled)) {
                withMisfits.set(column);
            }
            appendBare(",");
            appendText(respelled);
        }
    }

    private void appendText(@Nullable String text) {
        if (text != null) {
            byte[] bytes = text.getBytes(UTF_8);
            appendQuoted(bytes, 0, bytes.length, false);
        }
    }

    private void appendQuoted(byte[] bytes, int start, int end, boolean quotesAreDoubled) {
        makeRoom(2 * (end - start) + 2);
        buffer[filled++] = '"';
        for (int i = start; i < end; i++) {
            byte next = bytes[i];
            buffer[filled++] = next;
            hasLineBreaks |= next == '\n' || next == '\r';
            if (next == '"' && !quotesAreDoubled) {
                buffer[filled++] = '"';
            }
        }
        buffer[filled++] = '"';
    }

    private void appendBare(String ascii) {
        makeRoom(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            buffer[filled++] = (byte) ascii.charAt(i);
        }
    }

    private void makeRoom(int bytes) {
        if (filled + bytes > buffer.length) {
            buffer = Arrays.copyOf(buffer, filled + bytes + (1 << 17));
        }
    }

    private void flushIfFull(OutputStream out) {
        try {
            if (filled > 1 << 16) {
                out.write(buffer, 0, filled);
                filled = 0;
            }
        } catch (IOException e) {
            throw TemporaryFile.failure(e);
        }
    }

    boolean hasMisfits(int column) {
        return withMisfits.get(column);
    }

    String from(Dialect dialect) {
        Map<String, String> types = new LinkedHashMap<>();
        types.put(FileRows.FILE, "INTEGER");
        types.put(FileRows.ROW, "BIGINT");
        types.put(FileRows.LINE, "BIGINT");
        types.put(FileRows.PROBLEM, "VARCHAR");
        types.put(FileRows.RECORD, "VARCHAR");
        for (int i = 0; i < columns.size(); i++) {
            types.put(CsvSql.raw(i), "VARCHAR");
            if (!readings.get(i).respellers().isEmpty()) {
                types.put(CsvSql.respelled(i), "VARCHAR");
            }
        }
        // To split a file among threads DuckDB guesses where rows start, and a quoted line break can mislead it.
        String settings = "header = false, delim = ',', new_line = '\\n', parallel = " + !hasLineBreaks;
        return CsvSql.reader(dialect, file.path(), types, longestRow, settings);
    }
}
