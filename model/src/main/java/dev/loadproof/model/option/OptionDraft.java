package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An option that is being declared. It exists only once {@link #is} has stated its traits. */
final class OptionDraft<T> {
    final String key;
    final T fallback;
    final Function<Setting, T> parser;
    /** Combines a farther level's value with a nearer one's. */
    final BinaryOperator<T> merge;

    @Nullable
    Flag flag;

    Function<T, List<UserSql>> sql = value -> List.of();
    /** Drops what has expired from a value. */
    UnaryOperator<T> inForce = UnaryOperator.identity();

    private final Flag.Shape shape;

    OptionDraft(String key, T fallback, Function<Setting, T> parser, BinaryOperator<T> merge, Flag.Shape shape) {
        this.key = key;
        this.fallback = fallback;
        this.parser = parser;
        this.merge = merge;
        this.shape = shape;
    }

    static <T> OptionDraft<T> replacing(String key, T fallback, Function<Setting, T> parser) {
        return new OptionDraft<>(key, fallback, parser, (farther, nearer) -> nearer, Flag.Shape.VALUE);
    }

    static <T> OptionDraft<Optional<T>> optional(String key, Function<Setting, T> parser) {
        return replacing(key, Optional.empty(), parser.andThen(Optional::of));
    }

    static <T> OptionDraft<Optional<List<T>>> optionalList(String key, Function<Setting, List<T>> parser) {
        return new OptionDraft<>(
                key, Optional.empty(), parser.andThen(Optional::of), (farther, nearer) -> nearer, Flag.Shape.LIST);
    }

    static OptionDraft<Boolean> toggle(String key) {
        return new OptionDraft<>(key, false, Setting::flag, (farther, nearer) -> nearer, Flag.Shape.SWITCH);
    }

    static <T> OptionDraft<List<T>> accumulating(String key, Function<Setting, T> itemParser) {
        return new OptionDraft<>(
                key,
                List.of(),
                setting -> setting.items().stream().map(itemParser).toList(),
                (farther, nearer) ->
                        Stream.concat(farther.stream(), nearer.stream()).toList(),
                Flag.Shape.LIST);
    }

    static OptionDraft<Map<String, String>> mapping(String key) {
        Function<Setting, Map<String, String>> parser = setting -> {
            Map<String, String> values = new LinkedHashMap<>();
            setting.members().forEach((name, value) -> values.put(name, value.text()));
            return values;
        };
        BinaryOperator<Map<String, String>> merge = (farther, nearer) -> {
            Map<String, String> merged = new LinkedHashMap<>(farther);
            merged.putAll(nearer);
            return merged;
        };
        return new OptionDraft<>(key, Map.of(), parser, merge, Flag.Shape.MAPPING);
    }

    OptionDraft<T> flag(String label, String description) {
        flag = new Flag(shape, label, description);
        return this;
    }

    OptionDraft<T> inForce(UnaryOperator<T> filter) {
        inForce = filter;
        return this;
    }

    OptionDraft<T> holdingExpressions(Function<T, Stream<String>> texts) {
        sql = value ->
                texts.apply(value).map(text -> new UserSql(key, text, false)).toList();
        return this;
    }

    OptionDraft<T> holdingSelects(Function<T, Stream<String>> texts) {
        sql = value -> texts.apply(value).map(UserSql::ofSelect).toList();
        return this;
    }

    TableOption<T> is(OptionTrait... traits) {
        return new TableOption<>(this, Set.of(traits));
    }
}
