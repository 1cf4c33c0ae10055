package dev.loadproof.report.export;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Text that is safe and aligned on a terminal. */
public final class Terminal {
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\u00a0]");

    private Terminal() {}

    /** Shows what would be invisible, or would drive the terminal, as an escape. */
    public static String visible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group()) {
                            case "\n" -> "\\n";
                            case "\r" -> "\\r";
                            case "\t" -> "\\t";
                            default ->
                                String.format(
                                        Locale.ROOT, "\\u%04x", found.group().codePointAt(0));
                        }));
    }

    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    public static String counted(long value, String noun) {
        return number(value) + " " + noun + (value == 1 ? "" : "s");
    }

    /** Prints rows in columns, with the given ones aligned right. */
    public static void printTable(List<List<String>> rows, Set<Integer> rightAligned, PrintWriter out) {
        List<List<String>> shown = rows.stream()
                .map(row -> row.stream().map(Terminal::visible).toList())
                .toList();
        int[] widths = IntStream.range(0, shown.get(0).size())
                .map(column -> shown.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : shown) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - row.get(column).length());
                line.append(rightAligned.contains(column) ? padding + row.get(column) : row.get(column) + padding)
                        .append("  ");
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
