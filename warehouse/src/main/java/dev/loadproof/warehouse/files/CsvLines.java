package dev.loadproof.warehouse.files;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the line on which a CSV record starts. Quoted fields can span lines, and empty lines hold no record. */
final class CsvLines {
    private CsvLines() {}

    static long lineOfRow(Path file, long row) {
        boolean emptyLinesAreRows = CsvHeader.of(file).names().size() == 1;
        long line = 0;
        long records = 0;
        boolean quoted = false;
        try (BufferedReader text = Files.newBufferedReader(file, java.nio.charset.StandardCharsets.ISO_8859_1)) {
            for (String next = text.readLine(); next != null; next = text.readLine()) {
                line++;
                if (!quoted && (emptyLinesAreRows || !next.isEmpty()) && records++ == row) {
                    break;
                }
                quoted ^= next.chars().filter(character -> character == '"').count() % 2 == 1;
            }
        } catch (IOException e) {
            throw FileSet.unreadable(file, e);
        }
        return line;
    }
}
