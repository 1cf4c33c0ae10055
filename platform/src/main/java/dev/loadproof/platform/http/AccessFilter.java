package dev.loadproof.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.configuration.HttpSettings;
import dev.loadproof.configuration.HttpSettings.TokenRole;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Lets a request through if it has a token, or, where there are none, if it comes from this machine's own user. Whatever
 * is not a GET needs the role that runs and loads, so a route that forgets to ask for it is still guarded.
 */
public final class AccessFilter extends OncePerRequestFilter {
    private static final Pattern LOOPBACK_NAME = Pattern.compile("(?i)localhost|127(\\.\\d+){3}|\\[?::1]?");
    private static final Pattern CREDENTIALS = Pattern.compile("(?i)(?:bearer|(basic)) +(.+)");
    /** Plain segments only, so that no other spelling of a guarded path passes for one. */
    private static final Pattern ASSET =
            Pattern.compile("/|(?!/(api|actuator|registry)(/|$))(/[\\w-][\\w.-]*+){1,8}/?");

    /** These routes have a larger limit of their own. */
    private static final Pattern LINEAGE = Pattern.compile("/api/v1/lineage(/batch)?");

    private static final List<String> OF_A_BROWSER_OR_PROXY =
            List.of("Origin", "Sec-Fetch-Site", "Forwarded", "X-Forwarded-For", "X-Real-IP", "Via");

    private final HttpSettings settings;

    public AccessFilter(HttpSettings settings) {
        this.settings = settings;
    }

    public static void requireSafe(HttpSettings settings) {
        if (settings.tokens().isEmpty()
                && !LOOPBACK_NAME.matcher(settings.host()).matches()) {
            throw LoadproofException.invalid("http.host is " + settings.host()
                    + ", which other machines can reach, but no token is set. Add http.tokens to loadproof.yml.");
        }
    }

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        Caller caller = callerOf(request);
        if (settings.tokens().isEmpty() && isFromAnotherSite(request) && !isHook(request)) {
            refuse(
                    response,
                    HttpStatus.FORBIDDEN,
                    "Another site's page may not call this server. Address it directly, as localhost or 127.0.0.1.");
        } else if (caller == null && !isOpen(request)) {
            response.setHeader("WWW-Authenticate", "Bearer");
            refuse(
                    response,
                    HttpStatus.UNAUTHORIZED,
                    "This server needs a token. Send it as Authorization: Bearer, or set LOADPROOF_TOKEN.");
        } else if (caller != null && !onlyReads(request) && !caller.has(TokenRole.RUN)) {
            refuse(response, HttpStatus.FORBIDDEN, caller.lacking(TokenRole.RUN).message());
        } else if (request.getContentLengthLong() > Bodies.LARGEST
                && !LINEAGE.matcher(request.getRequestURI()).matches()) {
            refuse(response, HttpStatus.CONTENT_TOO_LARGE, Bodies.TOO_LARGE);
        } else {
            if (!isAsset(request)) {
                response.setHeader("Cache-Control", "no-store");
            }
            request.setAttribute(CallerResolver.ATTRIBUTE, caller);
            chain.doFilter(request, response);
        }
    }

    /** A page could also reach loopback under a name of its own that it has pointed there. A link to the report is fine. */
    private static boolean isFromAnotherSite(HttpServletRequest request) {
        String origin = request.getHeader("Origin");
        boolean isEmbedded = String.valueOf(request.getHeader("Sec-Fetch-Site")).endsWith("-site")
                && !"navigate".equals(request.getHeader("Sec-Fetch-Mode"));
        return isEmbedded
                || !LOOPBACK_NAME.matcher(request.getServerName()).matches()
                || (origin != null && !origin.endsWith("://" + request.getHeader("Host")));
    }

    /** A repair is only written, never run; its route asks for the role that may see rows. */
    private static boolean onlyReads(HttpServletRequest request) {
        return request.getMethod().matches("GET|HEAD")
                || request.getRequestURI().equals("/api/v1/repairs");
    }

    /** A hook checks a secret of its own. */
    private static boolean isHook(HttpServletRequest request) {
        return request.getMethod().equals("POST") && request.getRequestURI().matches("/api/v1/hooks/[\\w-]+");
    }

    private static boolean isAsset(HttpServletRequest request) {
        return onlyReads(request) && ASSET.matcher(request.getRequestURI()).matches();
    }

    /**
     * Health is for probes, and the web report's files hold no data. The embedded registry serves the embedded broker's
     * clients, which are programs on this machine.
     */
    private static boolean isOpen(HttpServletRequest request) {
        return request.getRequestURI().matches("/actuator/health(/liveness)?")
                || isAsset(request)
                || isHook(request)
                || (isForRegistry(request)
                        && request.getRemoteAddr().equals(request.getLocalAddr())
                        && OF_A_BROWSER_OR_PROXY.stream().allMatch(header -> request.getHeader(header) == null));
    }

    private static boolean isForRegistry(HttpServletRequest request) {
        return request.getRequestURI().startsWith("/registry/")
                && request.getServletPath().startsWith("/registry/");
    }

    private @Nullable Caller callerOf(HttpServletRequest request) {
        if (settings.tokens().isEmpty()) {
            return Caller.LOCAL;
        }
        byte[] offered = secretIn(request).getBytes(UTF_8);
        return settings.tokens().stream()
                .filter(token -> MessageDigest.isEqual(offered, token.secret().getBytes(UTF_8)))
                .findFirst()
                .map(token -> new Caller(token.name(), token.role(), token.tables()))
                .orElse(null);
    }

    /** Registry clients send a password. Elsewhere it does not count, since a browser would repeat it for any site. */
    private static String secretIn(HttpServletRequest request) {
        Matcher credentials = CREDENTIALS.matcher(String.valueOf(request.getHeader("Authorization")));
        if (!credentials.matches()) {
            return "";
        }
        if (credentials.group(1) == null) {
            return credentials.group(2);
        }
        try {
            String pair = new String(Base64.getDecoder().decode(credentials.group(2)), UTF_8);
            return isForRegistry(request) ? pair.substring(pair.indexOf(':') + 1) : "";
        } catch (IllegalArgumentException e) {
            return "";
        }
    }

    private static void refuse(HttpServletResponse response, HttpStatus status, String detail) throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.getOutputStream()
                .write(Json.write(Map.of("title", status.getReasonPhrase(), "status", status.value(), "detail", detail))
                        .getBytes(UTF_8));
    }
}
