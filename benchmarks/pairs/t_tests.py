import pandas as pd
from scipy import stats

df = pd.read_csv("students.csv")
first = df.loc[df["method"] == "a", "score"]
third = df.loc[df["method"] == "c", "score"]
welch = stats.ttest_ind(first, third, equal_var=False)
print(welch)
t_stat, p_val = stats.ttest_rel(df["score"], df["pretest"])
print(f"paired t = {t_stat:.4f}, p = {p_val:.3e}")
one_sided = stats.ttest_1samp(df["sleep"], 7.3, alternative="less")
print(f"one-sided p = {one_sided.pvalue:.5f}")
