/* Lends cpuload.Loader a memory file, which Java cannot make, and has the JVM unload it again. */
#include <jni.h>
#include <sys/mman.h>
#include <unistd.h>

static void lend(JNIEnv *env, int descriptor)
{
	jclass loader = (*env)->FindClass(env, "cpuload/Loader");
	if (!loader)
		return;
	jmethodID borrow = (*env)->GetStaticMethodID(env, loader, "loadThroughMemory", "(I)V");
	if (borrow)
		(*env)->CallStaticVoidMethod(env, loader, borrow, descriptor);
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved __attribute__((unused)))
{
	JNIEnv *env;
	if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_OK)
		return JNI_ERR;

	int descriptor = memfd_create("libcpuload-jni.so", MFD_CLOEXEC);
	if (descriptor >= 0) {
		lend(env, descriptor);
		close(descriptor);
	}
	/* A library that fails to load is the only kind that a JVM unloads at once. */
	return JNI_ERR;
}
