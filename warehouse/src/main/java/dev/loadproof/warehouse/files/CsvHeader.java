package dev.loadproof.warehouse.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The first record of a CSV file: its separator and its column names. */
record CsvHeader(char separator, List<String> names) {
    private static final String SEPARATORS = ",;\t|";
    private static final int LONGEST = 1 << 20;

    static CsvHeader of(Path file) {
        String line = firstRecord(file);
        if (line.isBlank()) {
            throw LoadproofException.invalid(
                    file.getFileName() + " has no header in its first line. Start it with the column names.");
        }
        char separator = (char) SEPARATORS
                .chars()
                .boxed()
                .max(Comparator.comparingInt(
                        candidate -> split(line, (char) candidate.intValue()).size()))
                .orElseThrow()
                .intValue();
        List<String> names = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String field : split(line, separator)) {
            String name = field.isBlank() ? "column" + (names.size() + 1) : field.strip();
            if (!seen.add(Names.fold(name))) {
                throw LoadproofException.invalid(
                        file.getFileName() + " line 1 names the column \"" + name + "\" twice. Rename one of them.");
            }
            names.add(name);
        }
        return new CsvHeader(separator, names);
    }

    private static String firstRecord(Path file) {
        StringBuilder line = new StringBuilder();
        try (Reader text = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            boolean quoted = false;
            for (int next = text.read(); next >= 0 && (quoted || (next != '\n' && next != '\r')); next = text.read()) {
                if (next == 0 || next == '\uFFFD' || line.length() > LONGEST) {
                    throw LoadproofException.invalid(
                            file.getFileName() + " line 1 is not a header in UTF-8. Save the file as CSV in UTF-8.");
                }
                quoted ^= next == '"';
                if (next != '\uFEFF') {
                    line.append((char) next);
                }
            }
        } catch (IOException e) {
            throw FileSet.unreadable(file, e);
        }
        return line.toString();
    }

    private static List<String> split(String line, char separator) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < line.length(); i++) {
            char next = line.charAt(i);
            if (next == '"') {
                quoted = !quoted;
                if (quoted && i > 0 && line.charAt(i - 1) == '"') {
                    field.append('"');
                }
            } else if (next == separator && !quoted) {
                fields.add(field.toString());
                field.setLength(0);
            } else {
                field.append(next);
            }
        }
        fields.add(field.toString());
        return fields;
    }
}
