package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.files.EscapedRecord.Style;
import dev.loadproof.model.option.CsvOptions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a CSV file is laid out, as its first records show.
 *
 * @param linesAbove the lines above the header
 * @param spaced whether a space follows every separator
 * @param trailing whether each row, but not the header, ends in a separator
 * @param width how many fields the first line has
 */
record CsvLayout(char separator, long linesAbove, boolean spaced, boolean trailing, Style style, int width) {
    private static final String SEPARATORS = ",;\t|";
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([ -~\t])\"?[,;\t| ]*");
    private static final int SAMPLE_RECORDS = 60;
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int MOST_TITLES = 20;

    private record Line(long number, List<String> fields, boolean isBroken, boolean escapesQuote) {
        long filled() {
            return fields.stream().filter(field -> !field.isBlank()).count();
        }

        boolean isSpaced(int width) {
            return fields.stream().skip(1).allMatch(field -> field.isEmpty() || field.startsWith(" "))
                    || (fields.size() > width && fields.get(1).startsWith(" "));
        }
    }

    /** The first lines as one candidate separator splits them, and which of them is the header. */
    private record Candidate(char separator, Style style, List<Line> lines, int header) {
        List<String> names() {
            return lines.get(header).fields();
        }

        List<Line> rows() {
            return lines.subList(header + 1, lines.size());
        }

        /** Most rows agreeing with the header counts for more than its width. */
        double score() {
            int width = names().size();
            long agreeing = rows().stream()
                    .filter(row -> row.fields().size() == width && !row.isBroken())
                    .count();
            return width == 1 || lines.get(header).isBroken() ? 0 : agreeing + width / (Limits.COLUMNS + 2.0);
        }

        CsvLayout layout(long linesAbove) {
            int width = names().size();
            boolean spaced = width > 1
                    && style == Style.DOUBLED_QUOTES
                    && names().get(1).startsWith(" ")
                    && names().stream().skip(1).noneMatch(name -> name.endsWith(" "))
                    && lines.stream().skip(header).allMatch(line -> line.isSpaced(width));
            boolean trailing = rows().size() > 1
                    && rows().stream()
                            .allMatch(row -> row.fields().size() == width + 1
                                    && row.fields().get(width).isEmpty());
            return new CsvLayout(separator, linesAbove, spaced, trailing, style, width);
        }
    }

    static CsvLayout of(FileText text, CsvOptions options) {
        Optional<Character> announced = announcedSeparator(text);
        long skipped = options.skipRows() != null ? options.skipRows() : 0;
        long above = Math.max(skipped, announced.isPresent() ? 1 : 0);
        String candidates = Optional.ofNullable(options.separator())
                .or(() -> announced)
                .map(String::valueOf)
                .orElse(
                        options.escape() == CsvOptions.Escape.BACKSLASH
                                        || Names.fold(text.name()).matches("(?s).*[.]tsv([.]gz)?")
                                ? "\t,;|"
                                : SEPARATORS);
        boolean isHeaderless = Boolean.FALSE.equals(options.header());
        List<Candidate> splits = new ArrayList<>();
        for (int i = 0; i < candidates.length(); i++) {
            char separator = candidates.charAt(i);
            Style style = styleOf(text, separator, above, options);
            List<Line> lines = sample(text, separator, style, above);
            if (!lines.isEmpty()) {
                splits.add(new Candidate(
                        separator, style, lines, options.skipRows() == null && !isHeaderless ? headerAmong(lines) : 0));
            }
        }
        if (splits.isEmpty() && isHeaderless) {
            return new CsvLayout(
                    candidates.charAt(0),
                    above,
                    false,
                    false,
                    Style.DOUBLED_QUOTES,
                    text.start(1).length());
        }
        Candidate best = splits.stream()
                .max(Comparator.comparingDouble(Candidate::score))
                .orElseThrow(() -> LoadproofException.invalid(
                        text.name() + " is empty: it has no header. Start it with the column names."));
        boolean commasAreInNumbers = best.names().size() == 1
                && candidates.length() > 1
                && splits.size() > 1
                && best.separator() == ','
                && best.rows().stream().anyMatch(row -> row.fields().size() > 1)
                && best.rows().stream().allMatch(row -> FirstLine.isValue(String.join(",", row.fields())));
        Candidate chosen = commasAreInNumbers ? splits.get(1) : best;
        long first = chosen.lines().get(chosen.header()).number();
        if (options.header() == null
                && FirstLine.readsLikeRow(
                        chosen.names(), chosen.rows().stream().map(Line::fields).toList())) {
            throw LoadproofException.invalid(
                    text.name() + " line " + first
                            + " reads like a row, not like the names of columns. Pass --no-header if it is a row, or --header if it is not.");
        }
        return chosen.layout(isHeaderless ? above : first - 1);
    }

    /** Between tabs, text exports quote nothing. Those that do show it by an escaped quote, or by a column in quotes. */
    private static Style styleOf(FileText text, char separator, long linesAbove, CsvOptions options) {
        if (options.escape() != CsvOptions.Escape.BACKSLASH) {
            return options.escape() == null ? Style.DOUBLED_QUOTES : Style.ESCAPES_IN_QUOTES;
        } else if (separator != '\t') {
            return Style.QUOTES_AND_ESCAPES;
        }
        List<Line> lines = sample(text, separator, Style.ONLY_ESCAPES, linesAbove);
        List<Line> rows = lines.stream()
                .skip(Boolean.FALSE.equals(options.header()) ? 0 : 1)
                .toList();
        boolean hasQuotedColumn = rows.size() > 1
                && IntStream.range(0, lines.get(0).fields().size()).anyMatch(column -> {
                    List<String> fields = rows.stream()
                            .flatMap(row -> row.fields().stream().skip(column).limit(1))
                            .filter(field -> !field.isEmpty())
                            .toList();
                    return fields.size() > 1 && fields.stream().allMatch(field -> field.matches("(?s)\".*\""));
                });
        return hasQuotedColumn || lines.stream().anyMatch(Line::escapesQuote)
                ? Style.QUOTES_AND_ESCAPES
                : Style.ONLY_ESCAPES;
    }

    CsvTokenizer open(FileText text) {
        return new CsvTokenizer(new ReadBuffer(text), separator, spaced, style);
    }

    /** Whether the file is CSV as RFC 4180 has it, from its first line on. */
    boolean isPlain() {
        return linesAbove == 0 && !spaced && !trailing && style == Style.DOUBLED_QUOTES;
    }

    /** Excel may name the separator in a first line such as {@code sep=;}. */
    private static Optional<Character> announcedSeparator(FileText text) {
        String first = text.start(4096).lines().findFirst().orElse("");
        if (first.indexOf(0) >= 0) {
            throw LoadproofException.invalid(
                    text.name() + " line 1 is not text. Save the file as CSV, or name its encoding with --encoding.");
        }
        Matcher line = SEPARATOR_LINE.matcher(first);
        return line.matches() ? Optional.of(line.group(1).charAt(0)) : Optional.empty();
    }

    private static List<Line> sample(FileText text, char separator, Style style, long linesAbove) {
        List<Line> lines = new ArrayList<>();
        try (CsvTokenizer records = new CsvTokenizer(new ReadBuffer(text), separator, false, style)) {
            records.skipLines(linesAbove);
            for (long bytes = 0; lines.size() < SAMPLE_RECORDS && bytes < SAMPLE_BYTES; ) {
                Row row = records.next();
                if (row == null) {
                    break;
                }
                if (!row.isEmpty()) {
                    lines.add(new Line(
                            row.line,
                            row.texts(),
                            row.problem != null,
                            row.written().replace("\\\\", "").contains("\\\"")));
                    bytes += row.to - row.from;
                }
            }
        } catch (LoadproofException e) {
            // Under the wrong separator a quote can seem unclosed. Under the right one, the full scan meets it again.
            if (lines.isEmpty()) {
                throw e;
            }
        }
        return lines;
    }

    /** Rows are taken for titles only on good evidence, since a mistake would drop data. */
    private static int headerAmong(List<Line> lines) {
        long widestTitle = 0;
        for (int i = 1; i < Math.min(lines.size(), MOST_TITLES + 1); i++) {
            widestTitle = Math.max(widestTitle, lines.get(i - 1).filled());
            Line candidate = lines.get(i);
            List<Line> below = lines.subList(i + 1, lines.size());
            int width = candidate.fields().size();
            if (candidate.filled() <= widestTitle
                    || candidate.fields().stream()
                            .anyMatch(field -> FirstLine.isValue(field) && !FirstLine.isYear(field))
                    || below.stream().filter(row -> row.filled() > width).count() * 2 > below.size()) {
                continue;
            }
            List<String> first = lines.get(0).fields();
            boolean isSetApart = candidate.number() > lines.get(i - 1).number() + 1;
            boolean looksLikeTitle = widestTitle == 1
                    && !first.get(0).isBlank()
                    && (first.size() > 1
                            || candidate.filled() > 2
                            || first.get(0).contains(" "))
                    && below.stream().allMatch(row -> row.fields().size() > 1)
                    && candidate.fields().stream().noneMatch(field -> field.startsWith(" "));
            boolean couldBeHeader = first.size() == width && first.get(0).isBlank();
            if (!couldBeHeader
                    && (looksLikeTitle || namesValues(candidate, below) || (isSetApart && widestTitle <= 2))) {
                return i;
            }
        }
        return 0;
    }

    /** Whether some column has a word in this line, and numbers or dates in those below. */
    private static boolean namesValues(Line header, List<Line> below) {
        return IntStream.range(0, header.fields().size()).anyMatch(column -> {
            String name = header.fields().get(column);
            List<String> fields = below.stream()
                    .filter(row -> row.fields().size() == header.fields().size())
                    .map(row -> row.fields().get(column))
                    .filter(field -> !NullWords.is(field))
                    .toList();
            return !NullWords.is(name)
                    && !FirstLine.isValue(name)
                    && !fields.isEmpty()
                    && fields.stream().filter(FirstLine::isValue).count() * 10 >= fields.size() * 9L;
        });
    }
}
