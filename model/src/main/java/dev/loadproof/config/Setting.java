package dev.loadproof.config;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One value from loadproof.yml or from a request, which knows where it was written. Scalars stay text until a type is
 * asked for, so that YAML cannot turn the country NO into false or the code 007 into 7.
 */
public final class Setting {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)");

    private final String place;
    private final String name;
    private final @Nullable String scalar;
    private final @Nullable List<Setting> items;
    private final @Nullable Map<String, Setting> members;

    private Setting(
            String place,
            String name,
            @Nullable String scalar,
            @Nullable List<Setting> items,
            @Nullable Map<String, Setting> members) {
        this.place = place;
        this.name = name;
        this.scalar = scalar;
        this.items = items;
        this.members = members;
    }

    public static Setting scalar(String place, String name, @Nullable String text) {
        return new Setting(place, name, text, null, null);
    }

    public static Setting list(String place, String name, List<Setting> items) {
        return new Setting(place, name, null, items, null);
    }

    public static Setting mapping(String place, String name, Map<String, Setting> members) {
        return new Setting(place, name, null, null, members);
    }

    /** Wraps maps, lists and scalars, such as {@link #plain()} returns. */
    public static Setting of(String place, String name, @Nullable Object plain) {
        if (plain instanceof Map<?, ?> map) {
            Map<String, Setting> members = new LinkedHashMap<>();
            map.forEach((key, value) -> members.put(key.toString(), of(place, key.toString(), value)));
            return mapping(place, name, members);
        }
        if (plain instanceof List<?> list) {
            return list(
                    place,
                    name,
                    list.stream().map(item -> of(place, name, item)).toList());
        }
        return scalar(place, name, plain == null ? null : plain.toString());
    }

    /** The JSON object of a request. Its members may be spelled in camel case. */
    public static Setting ofRequest(String json) {
        return ofRequest(Json.readObject(json));
    }

    public static Setting ofRequest(Map<String, ? extends @Nullable Object> request) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        request.forEach((key, value) -> members.put(Names.fold(key.replaceAll("(?<=[a-z])([A-Z])", "-$1")), value));
        return of("The request", "the body", members);
    }

    public @Nullable Object plain() {
        if (members != null) {
            return plainMembers(members.keySet());
        }
        return items != null ? items.stream().map(Setting::plain).toList() : scalar;
    }

    /** Those of the named members that are present, as maps, lists and text. */
    public Map<String, @Nullable Object> plainMembers(Collection<String> keys) {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        members().forEach((key, value) -> {
            if (keys.contains(key)) {
                plain.put(key, value.plain());
            }
        });
        return plain;
    }

    public boolean isNull() {
        return scalar == null && items == null && members == null;
    }

    public String text() {
        if (scalar == null) {
            throw mustBe("a single value");
        }
        return scalar;
    }

    /** The items of a list. A single value counts as a list of one. */
    public List<Setting> items() {
        return items != null ? items : isNull() ? List.of() : List.of(this);
    }

    public List<String> texts() {
        return items().stream().map(Setting::text).toList();
    }

    public int integer(int least, int most) {
        if (text().matches("\\d{1,10}")) {
            long value = Long.parseLong(text());
            if (value >= least && value <= most) {
                return (int) value;
            }
        }
        throw mustBe("a whole number from " + least + " to " + most);
    }

    public boolean flag() {
        return switch (Names.fold(text())) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw mustBe("true or false");
        };
    }

    public Duration duration() {
        Matcher parts = DURATION.matcher(text());
        if (!parts.matches()) {
            throw mustBe("a time with its unit, such as 500ms, 30s, 15m, 2h or 7d");
        }
        return Duration.of(
                Long.parseLong(parts.group(1)),
                switch (parts.group(2)) {
                    case "ms" -> ChronoUnit.MILLIS;
                    case "s" -> ChronoUnit.SECONDS;
                    case "m" -> ChronoUnit.MINUTES;
                    case "h" -> ChronoUnit.HOURS;
                    default -> ChronoUnit.DAYS;
                });
    }

    /** One of an enum's constants, written in any case and with hyphens or underscores. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        return constants.stream()
                .filter(constant -> constant.name().equalsIgnoreCase(text().replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> mustBe("one of "
                        + constants.stream()
                                .map(constant -> Names.fold(constant.name()).replace('_', '-'))
                                .collect(joining(", "))));
    }

    /** Parses the text, adding this setting's place to any complaint. */
    public <T> T parsedBy(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (LoadproofException e) {
            throw error(e.message());
        }
    }

    public Map<String, Setting> members() {
        if (members == null && !isNull()) {
            throw mustBe("a mapping of keys to values");
        }
        return members == null ? Map.of() : members;
    }

    public Setting allowOnly(String... keys) {
        return allowOnly(List.of(keys));
    }

    public Setting allowOnly(Collection<String> keys) {
        members().forEach((key, value) -> {
            if (!keys.contains(key)) {
                throw value.error(
                        "unknown key \"" + key + "\"." + Names.of(keys).suggestionFor(key));
            }
        });
        return this;
    }

    public Optional<Setting> find(String key) {
        return Optional.ofNullable(members().get(key)).filter(member -> !member.isNull());
    }

    /** The member, or an empty value that reads as an empty list or mapping. */
    public Setting section(String key) {
        return find(key).orElseGet(() -> scalar(place, key, null));
    }

    public Setting required(String key) {
        return find(key).orElseThrow(() -> error(name + " needs \"" + key + "\"."));
    }

    public @Nullable String textOrNull(String key) {
        return find(key).map(Setting::text).orElse(null);
    }

    public int integerOr(String key, int least, int most, int fallback) {
        return find(key).map(number -> number.integer(least, most)).orElse(fallback);
    }

    public Duration durationOr(String key, Duration fallback) {
        return find(key).map(Setting::duration).orElse(fallback);
    }

    public LoadproofException mustBe(String expected) {
        return error("\"" + name + "\" must be " + expected + ".");
    }

    public LoadproofException error(String complaint) {
        return LoadproofException.invalid(place + ": " + complaint);
    }
}
