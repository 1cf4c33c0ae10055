package dev.loadproof.warehouse.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.model.reference.Address;
import dev.loadproof.model.reference.Database;
import java.io.File;
import java.net.URLDecoder;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the driver needs to log in. A setting comes from loadproof.yml, else from the URL, else from the environment. */
final class Login {
    private static final Pattern ACCOUNT = Pattern.compile("[A-Za-z0-9_-]+(\\.[A-Za-z0-9_-]+)*");
    private static final String DOMAIN = ".snowflakecomputing.com";
    private static final Set<String> BY_PASSWORD = Set.of("snowflake", "username_password_mfa");
    private static final Set<String> BY_TOKEN = Set.of("oauth", "programmatic_access_token");

    /** Without these the driver keeps no token on Linux, and every connection asks the person again. */
    private static final Map<String, String> TOKEN_CACHES = Map.of(
            "externalbrowser", "CLIENT_STORE_TEMPORARY_CREDENTIAL",
            "oauth_authorization_code", "CLIENT_STORE_TEMPORARY_CREDENTIAL",
            "username_password_mfa", "CLIENT_REQUEST_MFA_TOKEN");

    /** Each setting with its key in loadproof.yml, its names in the driver, and its variables. */
    private enum Option {
        ACCOUNT("account", "account", "SNOWFLAKE_ACCOUNT"),
        USER("user", "user", "SNOWFLAKE_USER"),
        DATABASE("database", "db database", "SNOWFLAKE_DB SNOWFLAKE_DATABASE"),
        SCHEMA("schema", "schema", "SNOWFLAKE_SCHEMA"),
        ROLE("role", "role", "SNOWFLAKE_ROLE"),
        WAREHOUSE("warehouse", "warehouse", "SNOWFLAKE_WAREHOUSE"),
        AUTHENTICATOR("authenticator", "authenticator", "SNOWFLAKE_AUTHENTICATOR"),
        PASSWORD("password", "password", "SNOWFLAKE_PASSWORD"),
        TOKEN("token", "token", "SNOWFLAKE_TOKEN"),
        KEY_FILE("private-key-file", "private_key_file", "SNOWFLAKE_PRIVATE_KEY_FILE SNOWFLAKE_PRIVATE_KEY_PATH"),
        KEY_PASSWORD("private-key-password", "private_key_pwd private_key_file_pwd", "SNOWFLAKE_PRIVATE_KEY_PASSWORD");

        private final String key;
        private final String properties;
        private final String variables;

        Option(String key, String properties, String variables) {
            this.key = key;
            this.properties = properties;
            this.variables = variables;
        }

        String property() {
            return properties.split(" ", 2)[0];
        }

        boolean isCredential() {
            return this == PASSWORD || this == TOKEN || this == KEY_FILE;
        }
    }

    private final Database database;
    private final Map<String, String> inUrl;
    private final Map<Option, String> values = new EnumMap<>(Option.class);

    Login(Database database, Map<String, String> environment) {
        this.database = database;
        this.inUrl = parametersOf(database.url());
        Map<String, String> written = new HashMap<>(database.settings());
        Optional.ofNullable(database.user()).ifPresent(user -> written.put("user", user));
        Optional.ofNullable(database.password()).ifPresent(password -> written.put("password", password));
        for (Option option : Option.values()) {
            first(option.key, written)
                    .or(() -> first(option.properties, inUrl))
                    .ifPresent(value -> values.put(option, value));
        }
        // With two accounts, the key in the environment must not displace the password of the other one.
        boolean hasOwnCredential = values.keySet().stream().anyMatch(Option::isCredential) || hasKeyInUrl();
        for (Option option : Option.values()) {
            if (!(hasOwnCredential && option.isCredential()) && !(option == Option.ACCOUNT && hasAddress())) {
                first(option.variables, environment).ifPresent(value -> values.putIfAbsent(option, value));
            }
        }
    }

    static Stream<String> keys() {
        return Stream.of(Option.values()).map(option -> option.key);
    }

    String url() {
        if (hasAddress()) {
            return database.url();
        }
        String account = required(Option.ACCOUNT);
        if (!ACCOUNT.matcher(account).matches()) {
            throw LoadproofException.invalid("The account of the connection " + database.name()
                    + " is not an account identifier. Write it as in myorg-myaccount, without https://.");
        }
        return Snowflake.URL_PREFIX + "//" + (account.endsWith(DOMAIN) ? account : account + DOMAIN) + "/";
    }

    /** Producers complete a locator with the default region and cloud, and cut a name of the form org-account short. */
    Address address() {
        String account = Names.fold(values.getOrDefault(
                        Option.ACCOUNT, hasAddress() ? database.url().replaceAll("^[^/]*//|[/:?].*", "") : ""))
                .replace(DOMAIN, "");
        String[] parts = account.split("\\.", -1);
        String completed = parts[0].contains("-")
                ? parts[0]
                : account + (parts.length == 1 ? ".us-west-1" : "") + (parts.length < 3 ? ".aws" : "");
        String named = values.get(Option.DATABASE);
        return new Address(
                account.isEmpty()
                        ? List.of()
                        : Stream.of(completed, account)
                                .distinct()
                                .map(name -> "snowflake://" + name)
                                .toList(),
                named == null
                        ? null
                        : named.startsWith("\"") ? named.replace("\"", "") : named.toUpperCase(Locale.ROOT));
    }

    Properties properties() {
        Properties properties = new Properties();
        Stream.of(Option.USER, Option.DATABASE, Option.SCHEMA, Option.ROLE, Option.WAREHOUSE)
                .forEach(option -> pass(option, properties));
        if (hasAddress()) {
            pass(Option.ACCOUNT, properties);
        }
        addCredentials(properties);
        // Otherwise the first login probes the metadata addresses of three clouds, only to report where it runs.
        properties.put("disablePlatformDetection", "true");
        // The driver's own defaults keep a command waiting for five minutes on a mistyped account.
        Map.of("application", "Loadproof", "loginTimeout", "60", "CLIENT_SESSION_KEEP_ALIVE", "true")
                .forEach((name, value) -> {
                    if (!inUrl.containsKey(Names.fold(name))) {
                        properties.put(name, value);
                    }
                });
        return properties;
    }

    private void addCredentials(Properties properties) {
        if (values.containsKey(Option.KEY_FILE) || hasKeyInUrl()) {
            required(Option.USER);
            if (!hasKeyInUrl()) {
                properties.put(Option.KEY_FILE.property(), readableKey());
            }
            pass(Option.KEY_PASSWORD, properties);
            properties.put(Option.AUTHENTICATOR.property(), "snowflake_jwt");
            return;
        }
        boolean onlyToken = values.containsKey(Option.TOKEN) && !values.containsKey(Option.PASSWORD);
        String authenticator =
                values.getOrDefault(Option.AUTHENTICATOR, onlyToken ? "programmatic_access_token" : "snowflake");
        String folded = Names.fold(authenticator);
        properties.put(Option.AUTHENTICATOR.property(), authenticator);
        Optional.ofNullable(TOKEN_CACHES.get(folded))
                .filter(cache -> !inUrl.containsKey(Names.fold(cache)))
                .ifPresent(cache -> properties.put(cache, "true"));
        if (BY_TOKEN.contains(folded)) {
            properties.put(Option.TOKEN.property(), required(Option.TOKEN));
        } else if (BY_PASSWORD.contains(folded) || folded.startsWith("https://")) {
            required(Option.USER);
            properties.put(Option.PASSWORD.property(), required(Option.PASSWORD));
        } else if (folded.equals("snowflake_jwt")) {
            required(Option.KEY_FILE);
        }
    }

    private String readableKey() {
        String named = required(Option.KEY_FILE);
        File key = new File(named.startsWith("~/") ? System.getProperty("user.home") + named.substring(1) : named);
        if (!key.isFile() || !key.canRead()) {
            // People paste the key itself where its path belongs.
            String shown = named.contains("PRIVATE KEY") || named.length() > 255 ? "file" : named;
            throw LoadproofException.invalid("The private key " + shown + " of the connection " + database.name()
                    + " does not exist or cannot be read. Correct the path, or remove it to log in another way.");
        }
        return key.getPath();
    }

    private boolean hasAddress() {
        return !database.url().equals(Snowflake.URL_PREFIX);
    }

    private boolean hasKeyInUrl() {
        return inUrl.containsKey("private_key_base64");
    }

    private void pass(Option option, Properties properties) {
        Optional.ofNullable(values.get(option)).ifPresent(value -> properties.put(option.property(), value));
    }

    private String required(Option option) {
        return Optional.ofNullable(values.get(option))
                .orElseThrow(() -> LoadproofException.invalid("The connection " + database.name() + " has no "
                        + option.key + ". Set " + option.variables.split(" ", 2)[0] + ", or write \"" + option.key
                        + "\" under the connection in loadproof.yml."));
    }

    /** The text without any of this login's secrets, for a driver that quotes what it was given. */
    String withoutSecrets(String text) {
        return Stream.concat(
                        Stream.of(Option.PASSWORD, Option.TOKEN, Option.KEY_PASSWORD)
                                .map(values::get),
                        Stream.of(inUrl.get("private_key_base64"), inUrl.get("proxypassword")))
                .filter(secret -> secret != null && secret.length() > 3)
                .reduce(text.replaceAll("\\?\\S*=\\S*", ""), (left, secret) -> left.replace(secret, "***"));
    }

    private static Optional<String> first(String names, Map<String, String> in) {
        return Stream.of(names.split(" "))
                .map(name -> in.getOrDefault(name, ""))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private Map<String, String> parametersOf(String url) {
        Map<String, String> parameters = new HashMap<>();
        Matcher parameter = Pattern.compile("[?&]([^=&]+)=([^&]*)").matcher(url);
        try {
            while (parameter.find()) {
                parameters.put(Names.fold(parameter.group(1)), URLDecoder.decode(parameter.group(2), UTF_8));
            }
        } catch (IllegalArgumentException e) {
            throw LoadproofException.invalid(
                    "The URL of " + database.name() + " has a % that starts no escape. Write it as %25.");
        }
        return parameters;
    }
}
