package dev.loadproof.testkit.snowflake;

import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Speaks enough of Snowflake's protocol for the real driver, with DuckDB behind it. It proves our use of the driver and
 * our logic, not that Snowflake accepts the SQL.
 */
public final class LoopbackSnowflake implements AutoCloseable {
    /** With these and the switches in the URL, the driver talks to this server and to nothing else. */
    private static final List<String> SWITCHES = List.of(
            "SNOWFLAKE_DISABLE_PLATFORM_DETECTION",
            "SNOWFLAKE_DISABLE_MINICORE",
            "SF_TELEMETRY_DISABLE_CONNECTION_SHAPE");

    private static final JsonMapper JSON = new JsonMapper();

    /** A statement as it arrived, with the role and the parameters that it ran under. */
    public record Query(String id, String sql, String role, Map<String, String> parameters) {}

    private record Script(Pattern statements, AtomicInteger timesLeft, Function<String, Reply> reply) {}

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Account account = new Account();
    private final Map<String, Conversation> sessions = new ConcurrentHashMap<>();
    private final Map<String, CountDownLatch> aborted = new ConcurrentHashMap<>();
    private final List<Script> scripts = new CopyOnWriteArrayList<>();
    private final List<JsonNode> logins = new CopyOnWriteArrayList<>();
    private final List<Query> queries = Collections.synchronizedList(new ArrayList<>());
    private volatile Pattern hanging;

    public LoopbackSnowflake() {
        for (String name : SWITCHES) {
            if (!"true".equals(System.getenv(name))) {
                throw new IllegalStateException("Set " + String.join(", ", SWITCHES) + " to true, as the build does.");
            }
        }
        // Otherwise each small answer waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    /** Without a user, a password or a database. */
    public String address() {
        return "jdbc:snowflake://127.0.0.1:" + server.getAddress().getPort()
                + "/?account=loopback&ssl=off&maxHttpRetries=1&loginTimeout=10&disablePlatformDetection=true"
                + "&disableOCSPChecks=true&CLIENT_TELEMETRY_ENABLED=false";
    }

    public String url() {
        return address() + "&user=tester&password=right-password&db=" + Account.DATABASE + "&warehouse=xs";
    }

    public Account account() {
        return account;
    }

    /** Answers the next statements in which the pattern is found. A null reply lets the statement run. */
    public void script(String statements, int times, Function<String, Reply> reply) {
        scripts.add(new Script(Pattern.compile(statements, Pattern.DOTALL), new AtomicInteger(times), reply));
    }

    /** Such statements run until they are aborted. */
    public void hang(String statements) {
        hanging = Pattern.compile(statements);
    }

    public long aborts() {
        return aborted.values().stream().filter(latch -> latch.getCount() == 0).count();
    }

    public void expireSessions() {
        sessions.keySet().forEach(this::end);
    }

    public int openSessions() {
        return sessions.size();
    }

    public List<JsonNode> logins() {
        return logins;
    }

    public List<Query> queries(String containing) {
        return List.copyOf(queries).stream()
                .filter(query -> query.sql.contains(containing))
                .toList();
    }

    /** Forgets scripts and what was recorded. The data stays. */
    public void reset() {
        Stream.of(scripts, logins, queries).forEach(List::clear);
        aborted.clear();
        hanging = null;
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
            InputStream body = zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody();
            Reply reply = answer(exchange, JSON.readTree(body.readAllBytes()));
            byte[] bytes = JSON.writeValueAsBytes(reply.body());
            exchange.sendResponseHeaders(reply.status(), bytes.length);
            exchange.getResponseBody().write(bytes);
        }
    }

    private Reply answer(HttpExchange exchange, JsonNode request) {
        Map<String, String> parameters = new HashMap<>();
        Pattern.compile("(\\w+)=([^&]*)")
                .matcher(requireNonNullElse(exchange.getRequestURI().getQuery(), ""))
                .results()
                .forEach(parameter -> parameters.put(parameter.group(1), parameter.group(2)));
        String token = requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "")
                .replaceAll(".*=|\"", "");
        String path = exchange.getRequestURI().getPath();
        if (path.endsWith("/login-request")) {
            return login(request.path("data"), parameters);
        }
        Conversation session = sessions.get(token);
        if (session == null) {
            return Reply.error(390114, "08001", "Authentication token has expired.  The user must authenticate again.");
        }
        if (path.endsWith("/query-request")) {
            return query(session, request, parameters.get("requestId"));
        }
        if (path.endsWith("/abort-request")) {
            abortOf(request.path("requestId").asString()).countDown();
        } else if (parameters.containsKey("delete")) {
            end(token);
        }
        return Reply.data(Map.of());
    }

    private Reply login(JsonNode login, Map<String, String> parameters) {
        logins.add(login);
        if (login.path("PASSWORD").asString("").startsWith("wrong")) {
            return Reply.error(390100, "08004", "Incorrect username or password was specified.");
        }
        String token = UUID.randomUUID().toString();
        sessions.put(token, new Conversation(account, parameters));
        return Reply.data(Map.of(
                "token",
                token,
                "masterToken",
                token,
                "masterValidityInSeconds",
                14_400,
                "serverVersion",
                "9.40.0",
                "parameters",
                List.of(Map.of("name", "AUTOCOMMIT", "value", true)),
                "sessionInfo",
                sessions.get(token).place("databaseName", "schemaName")));
    }

    private Reply query(Conversation session, JsonNode request, String requestId) {
        String sql = request.path("sqlText").asString();
        String id = UUID.randomUUID().toString();
        Map<String, String> parameters = new HashMap<>(session.parameters());
        request.path("parameters").forEachEntry((name, value) -> parameters.put(name, value.asString("")));
        queries.add(new Query(id, sql, session.current("CURRENT_ROLE"), parameters));
        if (!session.parameters().getOrDefault("QUERY_TAG", "").contains(TestSnowflake.SET_UP)) {
            StatementLog.add(sql);
        }
        for (Script script : scripts) {
            if (script.statements.matcher(sql).find() && script.timesLeft.getAndDecrement() > 0) {
                Reply reply = script.reply.apply(sql);
                if (reply != null) {
                    return reply.withQueryId(id);
                }
            }
        }
        try {
            if (hanging != null
                    && hanging.matcher(sql).find()
                    && abortOf(requestId).await(1, TimeUnit.MINUTES)) {
                return Reply.error(604, "57014", "SQL execution canceled").withQueryId(id);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return session.run(id, sql, request.path("bindings")).withQueryId(id);
    }

    private CountDownLatch abortOf(String requestId) {
        return aborted.computeIfAbsent(requestId, id -> new CountDownLatch(1));
    }

    private void end(String token) {
        Optional.ofNullable(sessions.remove(token)).ifPresent(Conversation::close);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        expireSessions();
        account.close();
    }
}
