<configuration>
  <!-- Standard output is for results. Control characters are dropped, so that a table's name cannot forge a line. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSX,UTC} %-5level %logger{0}: %replace(%msg){'\p{Cntrl}', ' '}%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.loadproof" level="${LOADPROOF_LOG_LEVEL:-INFO}"/>
  <!-- A failed start is reported as one line by whoever started the service. -->
  <logger name="org.springframework.boot.SpringApplication" level="${LOADPROOF_LOG_LEVEL:-OFF}"/>
  <logger name="org.springframework.boot.diagnostics" level="${LOADPROOF_LOG_LEVEL:-OFF}"/>

  <root level="${LOADPROOF_LOG_LEVEL:-ERROR}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
