package dev.loadproof.files;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.model.option.CsvOptions.DateOrder;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One column of one file, and the conventions in which its numbers and dates are written. */
record FileColumn(ScannedFile file, String name, int position) {

    Profile profile() {
        return file.profileAt(position);
    }

    /**
     * The column's own fields decide; then the file's other columns; then the same column in files like it.
     *
     * @throws LoadproofException if none of them does
     */
    char decimalMark(CsvOptions options, List<FileColumn> everywhere) {
        AmbiguityCount own = profile().marks;
        if (options.decimalMark() != null && !(file.source() instanceof JsonFile)) {
            return options.decimalMark();
        }
        boolean plainlyPoints = !profile().hasAmbiguousComma && file.separator() == ',';
        if (own.first + own.second > 0 || own.either == 0 || plainlyPoints) {
            return own.winner('.', ',').orElse('.');
        }
        boolean likelyPoints = file.separator() == ',' || (file.separator() != ';' && !profile().hasAmbiguousComma);
        return elsewhere(profile -> profile.marks, everywhere, '.', ',')
                .or(() -> likelyPoints ? Optional.of('.') : Optional.empty())
                .orElseThrow(() -> ambiguous(
                        "numbers like " + (profile().hasAmbiguousComma ? "1,234" : "1.234")
                                + " could have three decimals or a thousands separator",
                        "--decimal-mark comma or --decimal-mark point"));
    }

    /** Decided in the same order as {@link #decimalMark}. */
    DateOrder dateOrder(CsvOptions options, List<FileColumn> everywhere) {
        AmbiguityCount own = profile().orders;
        if (options.dateOrder() != null) {
            return options.dateOrder();
        }
        return own.winner(DateOrder.DMY, DateOrder.MDY)
                .or(() -> Optional.of(DateOrder.DMY).filter(any -> own.either == 0))
                .or(() -> Optional.of(DateOrder.DMY).filter(dotted -> !profile().hasAmbiguousSlashes))
                .or(() -> elsewhere(profile -> profile.orders, everywhere, DateOrder.DMY, DateOrder.MDY))
                .orElseThrow(() -> ambiguous(
                        "dates like 03/04/2025 could start with the day or with the month",
                        "--date-order dmy or --date-order mdy"));
    }

    private <T> Optional<T> elsewhere(
            Function<Profile, AmbiguityCount> votesOf, List<FileColumn> everywhere, T first, T second) {
        Stream<Profile> inOtherFiles = everywhere.stream()
                .filter(other -> other.file.separator() == file.separator())
                .map(FileColumn::profile);
        for (Stream<Profile> voters : List.of(file.profiles(), inOtherFiles)) {
            AmbiguityCount all = new AmbiguityCount();
            voters.filter(profile -> !profile.shapes.contains(Shape.TEXT))
                    .map(votesOf)
                    .forEach(all::add);
            if (all.first + all.second > 0) {
                return all.winner(first, second).filter(way -> !all.areSplit());
            }
        }
        return Optional.empty();
    }

    private LoadproofException ambiguous(String cause, String options) {
        return LoadproofException.invalid(
                place() + " is ambiguous: " + cause + ", and nothing in the file tells which. Pass " + options
                        + ", or --text-columns to keep the column as text.");
    }

    /** Reads the file again. */
    boolean anyField(Predicate<String> test) {
        AtomicBoolean found = new AtomicBoolean();
        file.source().read(row -> found.set(found.get() || (row.problem == null && test.test(row.text(position)))));
        return found.get();
    }

    String place() {
        return file.name() + ", column \"" + name + "\"";
    }
}
