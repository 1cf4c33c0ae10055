package dev.loadproof.comparison;

import dev.loadproof.model.outcome.Finding;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Kind;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Judges whether a target column's type can stand in for the source's. */
final class TypeFindings {
    private enum TypeCompatibility {
        SAME(Finding.Level.WARNING, ""),
        NARROWER(Finding.Level.FAILURE, "the target is narrower"),
        UNRELATED(Finding.Level.FAILURE, "the types are unrelated, so their text forms are compared"),
        WIDER(Finding.Level.WARNING, "the target is wider"),
        BOUNDED(Finding.Level.WARNING, "only the target has a limit"),
        COMPARABLE(Finding.Level.WARNING, "the types differ, but their values are compared");

        private final Finding.Level level;
        private final String remark;

        TypeCompatibility(Finding.Level level, String remark) {
            this.level = level;
            this.remark = remark;
        }
    }

    private TypeFindings() {}

    static Optional<Finding> of(ColumnPair pair) {
        ColumnType source = pair.source().type();
        ColumnType target = pair.target().type();
        TypeCompatibility fit = fit(source, target, pair.domain());
        if (fit == TypeCompatibility.SAME && source.kind() != target.kind()) {
            fit = TypeCompatibility.COMPARABLE;
        }
        return fit == TypeCompatibility.SAME
                ? Optional.empty()
                : Optional.of(new Finding(
                        pair.name(),
                        fit.level,
                        source + " in the source and " + target + " in the target: " + fit.remark + "."));
    }

    private static TypeCompatibility fit(ColumnType source, ColumnType target, Domain domain) {
        boolean sameKind = source.kind() == target.kind();
        boolean sameName = source.declared().equalsIgnoreCase(target.declared());
        return switch (domain) {
            case NUMBER ->
                source.kind().isExactNumber() && target.kind().isExactNumber()
                        ? ofNumbers(source, target)
                        : TypeCompatibility.SAME;
            case DOUBLE, REAL, TEXT, PADDED_TEXT, BINARY ->
                ofSizes(source, target, Integer.compare(target.size(), source.size()));
            case TIMESTAMP, INSTANT, TIME, UTC_TIME ->
                source.kind() == Kind.DATE || target.kind() == Kind.DATE
                        ? TypeCompatibility.COMPARABLE
                        : byOrder(Integer.compare(target.scale(), source.scale()));
            case DOUBLE_OR_NUMBER, REAL_OR_NUMBER, UUID, DATE, INTERVAL -> TypeCompatibility.SAME;
            case STRUCTURE ->
                sameName || (sameKind && source.kind() == Kind.JSON)
                        ? TypeCompatibility.SAME
                        : TypeCompatibility.COMPARABLE;
            case TEXT_FORM ->
                sameName
                        ? TypeCompatibility.SAME
                        : Stream.of(source, target)
                                        .allMatch(type -> type.kind() == Kind.OTHER
                                                || type.isBitString()
                                                || type.kind().isText())
                                ? TypeCompatibility.COMPARABLE
                                : TypeCompatibility.UNRELATED;
        };
    }

    private static TypeCompatibility ofNumbers(ColumnType source, ColumnType target) {
        if (!source.isBounded() || !target.isBounded()) {
            return ofSizes(source, target, 0);
        }
        int range = target.largest().compareTo(source.largest());
        int fraction = Integer.compare(target.scale(), source.scale());
        int sign = Boolean.compare(source.unsigned(), target.unsigned());
        return byOrder(IntStream.of(range, fraction, sign).anyMatch(order -> order < 0) ? -1 : range + fraction + sign);
    }

    private static TypeCompatibility ofSizes(ColumnType source, ColumnType target, int orderIfBounded) {
        if (source.isBounded()) {
            return target.isBounded() ? byOrder(orderIfBounded) : TypeCompatibility.WIDER;
        }
        return target.isBounded() ? TypeCompatibility.BOUNDED : TypeCompatibility.SAME;
    }

    private static TypeCompatibility byOrder(int targetAgainstSource) {
        return targetAgainstSource < 0
                ? TypeCompatibility.NARROWER
                : targetAgainstSource > 0 ? TypeCompatibility.WIDER : TypeCompatibility.SAME;
    }
}
