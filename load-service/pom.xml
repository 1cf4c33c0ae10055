<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.loadproof</groupId>
    <artifactId>loadproof</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadproof-load-service</artifactId>
  <description>Loads files into tables and publishes TableLoaded.</description>

  <properties>
    <start-class>dev.loadproof.load.LoadApplication</start-class>
    <!-- Each engine has a long suite of its own. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.loadproof</groupId>
      <artifactId>loadproof-platform</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loadproof</groupId>
      <artifactId>loadproof-files</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.loadproof</groupId>
      <artifactId>loadproof-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.loadproof</groupId>
      <artifactId>loadproof-comparison</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
