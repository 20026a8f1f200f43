#include "cases.h"

int main(void)
{
	TCase *cases = tcase_create("all");
	tcase_set_timeout(cases, 120);
	add_cases(cases);

	Suite *suite = suite_create("ABI");
	suite_add_tcase(suite, cases);
	SRunner *runner = srunner_create(suite);
	srunner_run_all(runner, CK_ENV);
	int failures = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failures != 0;
}
