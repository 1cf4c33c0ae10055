package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.files.Row.Form;
import dev.loadproof.model.option.CsvOptions.DateOrder;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the fields of one column of one file have in common. Plain numbers and ISO dates are judged from their bytes. */
final class Profile {
    final Set<Shape> shapes = EnumSet.noneOf(Shape.class);
    /** The numbers as read with a decimal point, and with a decimal comma. */
    final Digits withPoint = new Digits();

    final Digits withComma = new Digits();
    /** Votes for a decimal point (first) and for a decimal comma (second). */
    final AmbiguityCount marks = new AmbiguityCount();
    /** Votes for day before month (first) and for month before day (second). */
    final AmbiguityCount orders = new AmbiguityCount();

    /** Whether a field like 1,234 occurs; the other ambiguous ones are like 1.234. */
    boolean hasAmbiguousComma;
    /** Whether an ambiguous date has slashes or hyphens. Dates with points start with the day everywhere. */
    boolean hasAmbiguousSlashes;
    /** Whether SQL's casts would not understand every field. */
    boolean needsRespelling;

    boolean hasNullWords;
    boolean hasQuotedEmpty;
    boolean hasBareValues;
    boolean hasJsonScalars;
    boolean hasValues;
    int secondDigits;
    boolean hasFarYears;

    /** The line of the first field that is plain text, if only numbers came before it; else 0. */
    long lineThatEndsNumbers;

    private final boolean isThorough;
    private boolean isKnownText;
    private @Nullable Shape lastShape;

    /** Unless it is thorough, a profile stops looking at the first field that makes its column text. */
    Profile(boolean isThorough) {
        this.isThorough = isThorough;
    }

    boolean isComplete() {
        return !isKnownText;
    }

    void add(Row row, int field) {
        Form form = row.forms[field];
        if (form == Form.NULL) {
            return;
        }
        hasValues = true;
        hasJsonScalars |= form == Form.JSON_SCALAR;
        if (form == Form.JSON_NESTED) {
            saw(Shape.NESTED);
        } else if (!isKnownText) {
            int start = row.starts[field];
            int end = row.ends[field];
            hasBareValues |= form == Form.BARE;
            hasQuotedEmpty |= start == end;
            if (!(form != Form.JSON_STRING && addPlainNumber(row.bytes, start, end))
                    && !addIsoDate(row.bytes, start, end)) {
                addOther(row.text(field), form == Form.JSON_STRING, row.line);
            }
        }
    }

    private void saw(Shape shape) {
        if (shape != lastShape) {
            lastShape = shape;
            shapes.add(shape);
            isKnownText |= shape == Shape.TEXT && !isThorough;
        }
    }

    private boolean addPlainNumber(byte[] bytes, int start, int end) {
        int first = start < end && bytes[start] == '-' ? start + 1 : start;
        int point = IsoBytes.endOfDigits(bytes, first, end);
        int whole = point - first;
        int fraction = Math.max(0, end - point - 1);
        if (whole == 0
                || (whole > 1 && bytes[first] == '0')
                || (point < end
                        && (bytes[point] != '.'
                                || fraction == 0
                                || IsoBytes.endOfDigits(bytes, point + 1, end) < end))) {
            return false;
        }
        saw(Shape.NUMBER);
        withPoint.add(whole, fraction);
        if (fraction == 0) {
            withComma.add(whole, 0);
        } else if (fraction == 3 && whole <= 3 && bytes[first] != '0') {
            marks.either++;
            withComma.add(whole + 3, 0);
        } else {
            marks.first++;
        }
        if (whole + fraction > NumberText.DIGITS_OF_ANY_DOUBLE && !withPoint.lostInDouble) {
            withPoint.tryAsDouble(new NumberText(new String(bytes, start, end - start, UTF_8), true));
            withComma.lostInDouble |= fraction == 0 && withPoint.lostInDouble;
        }
        return true;
    }

    private boolean addIsoDate(byte[] bytes, int start, int end) {
        Shape shape = IsoBytes.shapeOf(bytes, start, end);
        if (shape != null) {
            addDate(shape, IsoBytes.year(bytes, start), IsoBytes.fractionDigits(bytes, start, end));
        }
        return shape != null;
    }

    private void addDate(Shape shape, int year, int fractionDigits) {
        saw(shape);
        secondDigits = Math.max(secondDigits, fractionDigits);
        hasFarYears |= !DateText.holdsNanoseconds(year);
    }

    private void addOther(String field, boolean isJsonString, long line) {
        String text = field.strip();
        needsRespelling |= text.length() < field.length();
        if (NullWords.is(text)) {
            hasNullWords |= !field.isEmpty();
        } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            saw(Shape.BOOLEAN);
            markAsTextIf(isJsonString);
        } else if (addNumber(text)) {
            markAsTextIf(isJsonString);
        } else if (!addDate(text)) {
            if (shapes.size() == 1 && shapes.contains(Shape.NUMBER)) {
                lineThatEndsNumbers = line;
            }
            saw(Shape.TEXT);
        }
    }

    private void markAsTextIf(boolean couldBeText) {
        if (couldBeText) {
            saw(Shape.TEXT);
        }
    }

    private boolean addNumber(String text) {
        NumberText point = NumberText.parse(text, '.');
        NumberText comma = NumberText.parse(text, ',');
        if (point == null && comma == null) {
            return false;
        }
        saw(Shape.NUMBER);
        if (point != null) {
            withPoint.add(point);
        }
        if (comma != null) {
            withComma.add(comma);
        }
        count(marks, point, comma);
        hasAmbiguousComma |= point != null && comma != null && text.contains(",");
        needsRespelling |= point == null || !point.plain().equals(text);
        markAsTextIf(!requireNonNullElse(point, comma).isSure());
        return true;
    }

    private boolean addDate(String text) {
        DateText dayFirst = DateText.parse(text, DateOrder.DMY);
        DateText monthFirst = DateText.parse(text, DateOrder.MDY);
        if (dayFirst == null && monthFirst == null) {
            return false;
        }
        DateText date = requireNonNullElse(dayFirst, monthFirst);
        addDate(date.shape(), date.year(), date.fractionDigits());
        count(orders, dayFirst, monthFirst);
        hasAmbiguousSlashes |=
                dayFirst != null && monthFirst != null && !dayFirst.equals(monthFirst) && text.lastIndexOf('.', 2) < 0;
        needsRespelling |= !date.iso().equals(text);
        markAsTextIf(!date.isSure());
        return true;
    }

    private static void count(AmbiguityCount votes, @Nullable Object first, @Nullable Object second) {
        if (second == null) {
            votes.first++;
        } else if (first == null) {
            votes.second++;
        } else if (!first.equals(second)) {
            votes.either++;
        }
    }
}
