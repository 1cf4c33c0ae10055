package dev.loadproof.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.loadproof.config.Names;
import dev.loadproof.files.Reading.Respeller;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.CsvOptions.DateOrder;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Kind;
import dev.loadproof.warehouse.types.NeutralTypes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** One column across all the files that have it, and the ways in which it can be read. */
record TextColumn(List<FileColumn> parts, CsvOptions options, Set<Shape> shapes, Map<ScannedFile, FileColumn> byFile) {
    /** The types that can be compared with each other by value. */
    enum Family {
        /** No value at all, or only words for NULL. */
        BLANK,
        NUMBER,
        BOOLEAN,
        DATE,
        TIME,
        JSON,
        TEXT
    }

    private static final Set<Shape> DATES = EnumSet.of(Shape.DATE, Shape.TIMESTAMP, Shape.ZONED_TIMESTAMP);
    private static final int MICROSECONDS = 6;

    TextColumn(List<FileColumn> parts, CsvOptions options) {
        this(parts, options, EnumSet.noneOf(Shape.class), new HashMap<>());
        for (FileColumn part : parts) {
            shapes.addAll(part.profile().shapes);
            byFile.putIfAbsent(part.file(), part);
        }
    }

    /** As the first file that has it spells it. */
    String name() {
        return parts.get(0).name();
    }

    /** Empty if the file lacks this column. */
    Optional<FileColumn> in(ScannedFile file) {
        return Optional.ofNullable(byFile.get(file));
    }

    boolean any(Predicate<Profile> test) {
        return parts.stream().map(FileColumn::profile).anyMatch(test);
    }

    boolean isDeclaredText() {
        return options.textColumns().stream()
                .anyMatch(given -> Names.fold(given).equals(Names.fold(name())));
    }

    boolean isFromJson() {
        return parts.get(0).file().source() instanceof JsonFile;
    }

    /** Whether only some values have a time zone. No zone can be assumed for the others. */
    boolean mixesZones() {
        return shapes.contains(Shape.ZONED_TIMESTAMP)
                && (shapes.contains(Shape.DATE) || shapes.contains(Shape.TIMESTAMP));
    }

    /** The family that all the fields belong to, whatever the column is compared with. */
    Family family() {
        // A writer that quotes only when it must writes "" for an empty string, so the column held text.
        if (isDeclaredText() || any(profile -> profile.hasQuotedEmpty && profile.hasBareValues)) {
            return Family.TEXT;
        } else if (shapes.contains(Shape.NESTED)) {
            return Family.JSON;
        } else if (shapes.isEmpty()) {
            return Family.BLANK;
        } else if (holdsOnly(Set.of(Shape.NUMBER))) {
            return parts.stream().allMatch(this::hasOneMark) ? Family.NUMBER : Family.TEXT;
        } else if (holdsOnly(DATES)) {
            boolean tooFine =
                    any(profile -> profile.secondDigits > MICROSECONDS) && any(profile -> profile.hasFarYears);
            return parts.stream().allMatch(this::hasOneOrder) && !mixesZones() && !tooFine ? Family.DATE : Family.TEXT;
        }
        return holdsOnly(Set.of(Shape.BOOLEAN))
                ? Family.BOOLEAN
                : holdsOnly(Set.of(Shape.TIME)) ? Family.TIME : Family.TEXT;
    }

    private boolean holdsOnly(Set<Shape> allowed) {
        return allowed.containsAll(shapes);
    }

    private boolean hasOneMark(FileColumn part) {
        AmbiguityCount marks = part.profile().marks;
        return (options.decimalMark() == null || isFromJson())
                ? !marks.areSplit()
                : (options.decimalMark() == '.' ? marks.second : marks.first) == 0;
    }

    private boolean hasOneOrder(FileColumn part) {
        AmbiguityCount orders = part.profile().orders;
        return options.dateOrder() == null
                ? !orders.areSplit()
                : (options.dateOrder() == DateOrder.DMY ? orders.second : orders.first) == 0;
    }

    /** Reads the column as the type that loses nothing of any field. */
    Reading inferred() {
        return switch (family()) {
            case NUMBER -> digits().type().map(this::asNumbers).orElse(Reading.TEXT);
            case BOOLEAN -> asBooleans();
            case DATE -> asDates(false);
            case TIME -> asDates(true);
            case JSON -> asJson();
            case BLANK, TEXT -> Reading.TEXT;
        };
    }

    /** A stray word among numbers makes their column text, which nobody should have to find out later. */
    Optional<String> whyNotNumbers() {
        return parts.stream()
                .filter(part -> part.profile().lineThatEndsNumbers > 0 && !isDeclaredText())
                .findFirst()
                .map(part -> part.place() + ": line " + part.profile().lineThatEndsNumbers
                        + " is not a number, so the column is text (--type, or --text-columns).");
    }

    ColumnType typeToCreate() {
        return family() == Family.NUMBER
                ? NeutralTypes.parse(digits().typeToCreate().orElse("VARCHAR"))
                : inferred().type();
    }

    /** Reads it in the counterpart's family, but never narrows it: 1.25 must not become 1 to suit an integer. */
    Reading facing(ColumnType counterpart) {
        Kind kind = counterpart.kind();
        if (isDeclaredText()) {
            return Reading.TEXT;
        } else if (kind.isNumberOrBoolean()) {
            boolean booleans = kind == Kind.BOOLEAN ? family() != Family.NUMBER : family() == Family.BOOLEAN;
            return booleans ? asBooleans() : asNumbers(numberTypeFacing(counterpart));
        } else if (kind.hasDate() || kind == Kind.TIME) {
            return asDates(kind == Kind.TIME);
        }
        return kind == Kind.NESTED ? asNested(counterpart) : kind == Kind.JSON ? asJson() : asPrintedFor(counterpart);
    }

    private Reading asPrintedFor(ColumnType counterpart) {
        Respeller inUtc = (row, field) -> PrintedInstants.inUtc(row.text(field));
        return PrintedInstants.areIn(counterpart)
                ? new Reading(NeutralTypes.TEXT, forEachFile(part -> inUtc), false, -1, List.of())
                : Reading.TEXT;
    }

    /** An engine's own literals stay text, which is compared with what that engine prints for the column. */
    private Reading asNested(ColumnType counterpart) {
        NestedText nested = new NestedText(counterpart);
        if (!isFromJson() && parts.stream().anyMatch(part -> part.anyField(nested::isEngineLiteral))) {
            return asPrintedFor(counterpart);
        } else if (!nested.needsRespelling()) {
            return asJson();
        }
        Respeller whole =
                (row, field) -> nested.respelled(requireNonNull(Reading.ofJson().apply(row, field)));
        return new Reading(NeutralTypes.parse("JSON"), forEachFile(part -> whole), false, -1, List.of());
    }

    private String numberTypeFacing(ColumnType counterpart) {
        Digits digits = digits();
        boolean isFloat = counterpart.kind() == Kind.FLOAT;
        if (isFloat && !counterpart.isFourByteFloat() && !digits.lostInDouble) {
            return "DOUBLE";
        } else if (digits.fitDecimal() && !digits.hasNonFinite) {
            return digits.exactType(digits.fraction);
        }
        // No type holds every field. These fallbacks hold whatever the counterpart can; the rest shows as a difference.
        boolean fitsDecimal =
                counterpart.isBounded() && counterpart.size() <= (counterpart.kind() == Kind.INTEGER ? 64 : 38);
        String decimal = "DECIMAL(38," + Math.max(0, Math.min(38, counterpart.scale())) + ")";
        return digits.type().orElse(isFloat ? "DOUBLE" : fitsDecimal ? decimal : "VARCHAR");
    }

    private Digits digits() {
        Digits all = new Digits();
        parts.forEach(part ->
                all.add(part.decimalMark(options, parts) == '.' ? part.profile().withPoint : part.profile().withComma));
        return all;
    }

    private Reading asNumbers(String typeName) {
        ColumnType type = NeutralTypes.parse(typeName);
        Digits digits = digits();
        boolean castable = holdsOnly(Set.of(Shape.NUMBER))
                && parts.stream().allMatch(part -> hasOneMark(part) && part.decimalMark(options, parts) == '.')
                && (type.kind() == Kind.FLOAT
                        ? !digits.lostInDouble
                        : digits.fitDecimal() && !digits.hasExponent && !digits.hasNonFinite);
        List<String> notes = new ArrayList<>();
        for (FileColumn part : parts) {
            if (options.decimalMark() == null && part.decimalMark(options, parts) == ',') {
                notes.add(part.place() + ": numbers have a decimal comma (--decimal-mark).");
            } else if (options.decimalMark() == null && part.profile().hasAmbiguousComma) {
                notes.add(part.place() + ": commas in numbers separate thousands (--decimal-mark).");
            }
        }
        int wholeDigits = digits.hasNonFinite ? -1 : digits.whole;
        return typed(
                type, castable, part -> Reading.ofNumbers(part.decimalMark(options, parts), type), wholeDigits, notes);
    }

    private Reading asDates(boolean timeOfDay) {
        boolean nanoseconds = any(profile -> profile.secondDigits > MICROSECONDS);
        boolean tooFine = nanoseconds && any(profile -> profile.hasFarYears);
        String suffix = nanoseconds && !tooFine ? "_NS" : "";
        String zoned = suffix.isEmpty() ? "TIMESTAMP WITH TIME ZONE" : "TIMESTAMPTZ_NS";
        String zoneless = shapes.contains(Shape.TIMESTAMP) ? "TIMESTAMP" + suffix : "DATE";
        ColumnType type = NeutralTypes.parse(
                timeOfDay ? "TIME" + suffix : shapes.contains(Shape.ZONED_TIMESTAMP) ? zoned : zoneless);
        List<String> notes = new ArrayList<>();
        for (FileColumn part : parts) {
            AmbiguityCount orders = part.profile().orders;
            if (options.dateOrder() == null && orders.first + orders.second + orders.either > 0) {
                notes.add(part.place() + ": dates start with the "
                        + (part.dateOrder(options, parts) == DateOrder.DMY ? "day" : "month") + " (--date-order).");
            }
        }
        boolean castable = holdsOnly(timeOfDay ? Set.of(Shape.TIME) : DATES) && !tooFine;
        return typed(type, castable, part -> Reading.ofDates(part.dateOrder(options, parts), type), -1, notes);
    }

    private Reading asBooleans() {
        boolean castable = holdsOnly(Set.of(Shape.BOOLEAN));
        return typed(NeutralTypes.parse("BOOLEAN"), castable, part -> Reading.ofBooleans(), -1, new ArrayList<>());
    }

    /** A field of CSV is taken for the text of a JSON value, and a string in a JSON file for a string. */
    Reading asJson() {
        Map<ScannedFile, Respeller> respellers = isFromJson() ? forEachFile(part -> Reading.ofJson()) : Map.of();
        return new Reading(NeutralTypes.parse("JSON"), respellers, false, -1, List.of());
    }

    private Reading typed(
            ColumnType type,
            boolean castable,
            Function<FileColumn, Respeller> respellerOf,
            int wholeDigits,
            List<String> notes) {
        parts.stream()
                .filter(part -> part.profile().hasNullWords)
                .forEach(part -> notes.add(part.place() + ": words such as NA are NULL (--text-columns)."));
        boolean isStandard = castable && !any(profile -> profile.needsRespelling);
        boolean hasNullWords = any(profile -> profile.hasNullWords || profile.hasQuotedEmpty);
        return new Reading(type, isStandard ? Map.of() : forEachFile(respellerOf), hasNullWords, wholeDigits, notes);
    }

    private Map<ScannedFile, Respeller> forEachFile(Function<FileColumn, Respeller> respellerOf) {
        return parts.stream().collect(toMap(FileColumn::file, respellerOf));
    }
}
