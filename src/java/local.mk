java_files = \
	src/java/module-info.java \
	src/java/cpuload/Bean.java \
	src/java/cpuload/CpuLoad.java \
	src/java/cpuload/CpuLoadMXBean.java \
	src/java/cpuload/Limit.java \
	src/java/cpuload/Loader.java \
	src/java/cpuload/Native.java \
	src/java/cpuload/Reading.java \
	src/java/cpuload/Sampler.java \
	src/java/cpuload/Status.java \
	src/java/cpuload/Window.java
EXTRA_DIST += $(java_files) src/java/jni.map src/java/pom.xml.in

if HAVE_JAVA
# Only the jar is installed; -rpath makes libtool build shared objects all the same. They are
# stripped because they end up in every checkpoint.
noinst_LTLIBRARIES += libcpuload-jni.la libcpuload-memfd.la
jni_cppflags = $(AM_CPPFLAGS) -I$(JAVA_HOME)/include -I$(JAVA_HOME)/include/linux
jni_ldflags = -module -shared -avoid-version -no-undefined -rpath $(libdir) \
	-Wl,-s -Wl,--version-script=$(top_srcdir)/src/java/jni.map

libcpuload_jni_la_SOURCES = src/java/jni.c
libcpuload_jni_la_CPPFLAGS = $(jni_cppflags)
libcpuload_jni_la_LDFLAGS = $(jni_ldflags)
libcpuload_jni_la_LIBADD = libcpuload-core.la

libcpuload_memfd_la_SOURCES = src/java/memfd.c
libcpuload_memfd_la_CPPFLAGS = $(jni_cppflags)
libcpuload_memfd_la_LDFLAGS = $(jni_ldflags)

jardir = $(datadir)/java
jar_DATA = cpuload.jar cpuload-javadoc.jar
CLEANFILES += $(jar_DATA)

# Linking a JVM's first dynamic string concatenation takes longer than all of our loading.
java_compile = "$(JAVA_HOME)/bin/javac" --release 17 -encoding UTF-8 -XDstringConcat=inline \
	$(JAVA_WARNINGS)
java_archive = "$(JAVA_HOME)/bin/jar" --create --file $@
jar_native = $@.tmp/cpuload/linux-$(JAVA_ARCH)
jar_maven = $@.tmp/META-INF/maven/cpuload/cpuload

cpuload.jar: $(java_files) src/java/pom.xml.in libcpuload-jni.la libcpuload-memfd.la
	$(AM_V_GEN)rm -rf $@.tmp && $(MKDIR_P) $(jar_native) $(jar_maven)
	$(AM_V_at)$(java_compile) --module-version $(VERSION) -d $@.tmp $(filter %.java,$^)
	$(AM_V_at)cp .libs/libcpuload-jni.so .libs/libcpuload-memfd.so $(jar_native)
	$(AM_V_at)cp $(top_srcdir)/COPYING $@.tmp/META-INF/LICENSE
	$(AM_V_at)sed 's/[@]VERSION@/$(VERSION)/' $(filter %.in,$^) >$(jar_maven)/pom.xml
	$(AM_V_at)printf '%s\n' groupId=cpuload artifactId=cpuload version=$(VERSION) \
		>$(jar_maven)/pom.properties
	$(AM_V_at)$(java_archive) -C $@.tmp . && rm -rf $@.tmp

cpuload-javadoc.jar: $(java_files)
	$(AM_V_GEN)rm -rf $@.tmp
	$(AM_V_at)"$(JAVA_HOME)/bin/javadoc" --release 17 -encoding UTF-8 -quiet -notimestamp \
		$(filter -Werror,$(JAVA_WARNINGS)) -d $@.tmp $^
	$(AM_V_at)$(java_archive) -C $@.tmp . && rm -rf $@.tmp
endif
