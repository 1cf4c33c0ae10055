package dev.loadproof.comparison;

import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Judges whether a target column's type can stand in for the source's. */
final class TypeFindings {
    private enum Fit {
        SAME(Finding.Level.WARNING, ""),
        NARROWER(Finding.Level.FAILURE, "the target is narrower"),
        UNRELATED(Finding.Level.FAILURE, "the types are unrelated, so their text forms are compared"),
        WIDER(Finding.Level.WARNING, "the target is wider"),
        BOUNDED(Finding.Level.WARNING, "only the target has a limit"),
        COMPARABLE(Finding.Level.WARNING, "the types differ, but their values are compared");

        private final Finding.Level level;
        private final String remark;

        Fit(Finding.Level level, String remark) {
            this.level = level;
            this.remark = remark;
        }
    }

    private TypeFindings() {}

    static Optional<Finding> of(ColumnPair pair) {
        ColumnType source = pair.source().type();
        ColumnType target = pair.target().type();
        Fit fit = fit(source, target, pair.domain());
        if (fit == Fit.SAME && source.kind() != target.kind()) {
            fit = Fit.COMPARABLE;
        }
        return fit == Fit.SAME
                ? Optional.empty()
                : Optional.of(new Finding(
                        pair.name(),
                        fit.level,
                        source + " in the source and " + target + " in the target: " + fit.remark + "."));
    }

    private static Fit fit(ColumnType source, ColumnType target, Domain domain) {
        boolean sameKind = source.kind() == target.kind();
        boolean sameName = source.declared().equalsIgnoreCase(target.declared());
        return switch (domain) {
            case NUMBER ->
                source.kind().isExactNumber() && target.kind().isExactNumber() ? ofNumbers(source, target) : Fit.SAME;
            case DOUBLE, REAL, TEXT, PADDED_TEXT, BINARY ->
                ofSizes(source, target, Integer.compare(target.size(), source.size()));
            case TIMESTAMP, INSTANT, TIME, UTC_TIME ->
                source.kind() == Kind.DATE || target.kind() == Kind.DATE
                        ? Fit.COMPARABLE
                        : byOrder(Integer.compare(target.scale(), source.scale()));
            case DOUBLE_OR_NUMBER, REAL_OR_NUMBER, UUID, DATE, INTERVAL -> Fit.SAME;
            case STRUCTURE -> sameName || (sameKind && source.kind() == Kind.JSON) ? Fit.SAME : Fit.COMPARABLE;
            case TEXT_FORM ->
                sameName
                        ? Fit.SAME
                        : Stream.of(source, target)
                                        .allMatch(type -> type.kind() == Kind.OTHER
                                                || type.kind().isText())
                                ? Fit.COMPARABLE
                                : Fit.UNRELATED;
        };
    }

    private static Fit ofNumbers(ColumnType source, ColumnType target) {
        if (!source.isBounded() || !target.isBounded()) {
            return ofSizes(source, target, 0);
        }
        int range = target.largest().compareTo(source.largest());
        int fraction = Integer.compare(target.scale(), source.scale());
        int sign = Boolean.compare(source.unsigned(), target.unsigned());
        return byOrder(IntStream.of(range, fraction, sign).anyMatch(order -> order < 0) ? -1 : range + fraction + sign);
    }

    private static Fit ofSizes(ColumnType source, ColumnType target, int orderIfBounded) {
        if (source.isBounded()) {
            return target.isBounded() ? byOrder(orderIfBounded) : Fit.WIDER;
        }
        return target.isBounded() ? Fit.BOUNDED : Fit.SAME;
    }

    private static Fit byOrder(int targetAgainstSource) {
        return targetAgainstSource < 0 ? Fit.NARROWER : targetAgainstSource > 0 ? Fit.WIDER : Fit.SAME;
    }
}
