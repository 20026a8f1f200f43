/* The native methods of cpuload.Native: each converts its arguments and calls the library. */
#include <cpuload.h>
#include <jni.h>
#include <stdint.h>
#include <string.h>

#define UNUSED __attribute__((unused))

static jmethodID make_reading;

static struct cpuload_sampler *sampler_of(jlong handle)
{
	return (struct cpuload_sampler *)(intptr_t)handle; /* NOLINT(performance-no-int-to-ptr) */
}

static jdouble process_load(JNIEnv *env UNUSED, jclass class UNUSED)
{
	return cpuload_process();
}

static jdouble environment_load(JNIEnv *env UNUSED, jclass class UNUSED)
{
	return cpuload_environment();
}

static jlong process_time(JNIEnv *env UNUSED, jclass class UNUSED)
{
	return cpuload_process_time_ns();
}

static void before_checkpoint(JNIEnv *env UNUSED, jclass class UNUSED)
{
	cpuload_before_checkpoint();
}

static void after_restore(JNIEnv *env UNUSED, jclass class UNUSED)
{
	cpuload_after_restore();
}

static jlong discarded_windows(JNIEnv *env UNUSED, jclass class UNUSED, jint status)
{
	return (jlong)cpuload_discarded_windows(NULL, status);
}

/* `cgroup` is null or ends in a NUL. */
static jint new_sampler(JNIEnv *env, jclass class UNUSED, jint target, jint pid, jbyteArray cgroup,
			jlongArray handle)
{
	jbyte *path = cgroup ? (*env)->GetByteArrayElements(env, cgroup, NULL) : NULL;
	if (cgroup && !path)
		return CPULOAD_NO_MEMORY;

	struct cpuload_config config = {
		.size = sizeof(config),
		.target = target,
		.flags = CPULOAD_WITH_THROTTLING,
		.pid = pid,
		.cgroup = (const char *)path,
	};
	struct cpuload_sampler *sampler;
	jint status = cpuload_sampler_new(&config, &sampler);
	if (path)
		(*env)->ReleaseByteArrayElements(env, cgroup, path, JNI_ABORT);
	(*env)->SetLongArrayRegion(env, handle, 0, 1, &(jlong){(intptr_t)sampler});
	return status;
}

static void free_sampler(JNIEnv *env UNUSED, jclass class UNUSED, jlong handle)
{
	cpuload_sampler_free(sampler_of(handle));
}

static jint reset(JNIEnv *env UNUSED, jclass class UNUSED, jlong handle)
{
	return cpuload_sampler_reset(sampler_of(handle));
}

/* A path can hold any bytes, which NewStringUTF cannot take. Empty text becomes null. */
static jbyteArray bytes_of(JNIEnv *env, const char *text)
{
	jsize length = (jsize)strlen(text);
	if (length == 0 || (*env)->ExceptionCheck(env))
		return NULL;

	jbyteArray bytes = (*env)->NewByteArray(env, length);
	if (bytes)
		(*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
	return bytes;
}

static jobject sample(JNIEnv *env, jclass class, jlong handle)
{
	struct cpuload_sampler *sampler = sampler_of(handle);
	struct cpuload_reading reading = {.size = sizeof(reading)};
	cpuload_sample(sampler, &reading);

	jbyteArray failed_path = bytes_of(env, cpuload_failed_path(sampler));
	jbyteArray error =
		bytes_of(env, reading.error_number ? strerror(reading.error_number) : "");
	jbyteArray limit_path = bytes_of(env, cpuload_limit_path(sampler));
	if ((*env)->ExceptionCheck(env))
		return NULL;
	return (*env)->CallStaticObjectMethod(
		env, class, make_reading, reading.status, reading.limit_status, failed_path, error,
		reading.load, reading.cores, reading.capacity, reading.cpu_seconds,
		reading.window_ns, reading.limit, limit_path, reading.quota, reading.throttled,
		reading.throttled_ns);
}

static jstring status_text(JNIEnv *env, jclass class UNUSED, jint status)
{
	return (*env)->NewStringUTF(env, cpuload_status_text(status));
}

static const JNINativeMethod methods[] = {
	{"processLoad", "()D", process_load},
	{"environmentLoad", "()D", environment_load},
	{"processTime", "()J", process_time},
	{"beforeCheckpoint", "()V", before_checkpoint},
	{"afterRestore", "()V", after_restore},
	{"discardedWindows", "(I)J", discarded_windows},
	{"newSampler", "(II[B[J)I", new_sampler},
	{"freeSampler", "(J)V", free_sampler},
	{"reset", "(J)I", reset},
	{"sample", "(J)Lcpuload/Reading;", sample},
	{"statusText", "(I)Ljava/lang/String;", status_text},
};

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved UNUSED)
{
	JNIEnv *env;
	if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_OK)
		return JNI_ERR;

	jclass class = (*env)->FindClass(env, "cpuload/Native");
	if (!class)
		return JNI_ERR;
	make_reading = (*env)->GetStaticMethodID(env, class, "makeReading",
						 "(II[B[BDDDDJI[BDDJ)Lcpuload/Reading;");
	if (!make_reading ||
	    (*env)->RegisterNatives(env, class, methods, sizeof(methods) / sizeof(*methods)) != 0)
		return JNI_ERR;
	return JNI_VERSION_10;
}
