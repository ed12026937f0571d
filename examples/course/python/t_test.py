# The two-sample t-test: do plants grow taller in the sun?
import pandas as pd
from scipy import stats

plants = pd.read_csv("../plants.csv")
sun = plants.loc[plants["Light"] == "sun", "Height"]
shade = plants.loc[plants["Light"] == "shade", "Height"]

print(f"Difference of means: {sun.mean() - shade.mean():.3f}")
# R's default is Welch's test, and scipy's is Student's.
result = stats.ttest_ind(sun, shade, equal_var=False)
print(result)
print(result.confidence_interval())
